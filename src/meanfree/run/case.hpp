#pragma once

#include <map>
#include <optional>
#include <set>

#include "meanfree/base/formula.hpp"
#include "meanfree/base/text.hpp"
#include "meanfree/run/setting.hpp"

namespace meanfree {

class Case;

/// One setting of a case, to be read as the type that it should have. Every failure is an InputError that names
/// the file, the line and the key.
class Value {
 public:
  Value(const Case& owner, const Setting& setting, std::string key);

  [[noreturn]] void fail(std::string_view problem) const;
  const Setting& setting() const { return *setting_; }
  const std::string& place() const { return setting_->place; }
  /// "case.toml:12: fluid.viscosity"
  std::string origin() const { return key_.empty() ? place() : place() + ": " + key_; }
  const std::string& key() const { return key_; }
  const std::string& name() const { return setting_->name; }
  bool is(Setting::Kind kind) const { return setting_->kind == kind; }
  bool is_override() const { return setting_->added_by_override; }

  /// Checks that this is a table with no keys but these.
  const Value& allow(const Words& keys) const;
  std::optional<Value> find(const std::string& key) const;
  Value operator[](const std::string& key) const;

  /// The entries of a table, or of a list.
  std::vector<Value> entries() const;
  std::vector<Value> list() const;
  std::vector<Value> list(std::size_t length) const;

  /// The entries of a list, or else this alone.
  std::vector<Value> one_or_many() const { return is(Setting::Kind::list) ? list() : std::vector{*this}; }

  /// The tables of `[[key]]`, if there are any.
  std::vector<Value> tables(const std::string& key) const;

  /// `further` names the variables past the time. They hide constants of the same names.
  Formula formula(Variables allowed, const Words& further = {}) const;
  double number() const;
  double positive() const;
  Index count(Index least, Index most = Index{1} << 53) const;
  bool boolean() const;
  const std::string& text() const;
  Point point(int dimensions) const;
  VectorFormula vector(int dimensions, Variables allowed) const;

  /// The position in `words` of this text, in any letter case.
  std::size_t choice(const Words& words) const;

  /// For a table whose `key` names one of `kinds`, each with a `name` and its own `keys`: checks the table's keys
  /// against those and `common`, and returns the kind.
  template <class Kind>
  const Kind& variant(const std::string& key, const std::vector<Kind>& kinds, Words common) const {
    common.push_back(key);
    const std::optional<Value> named = find(key);
    Words names;
    for (const Kind& kind : kinds) {
      names.push_back(kind.name);
      if (!named) common.insert(common.end(), kind.keys.begin(), kind.keys.end());
    }
    // A misspelt `key` is better reported as unknown than as missing.
    if (!named) allow(common);
    const Kind& kind = kinds[(*this)[key].choice(names)];
    common.insert(common.end(), kind.keys.begin(), kind.keys.end());
    allow(common);
    return kind;
  }

  /// Text that becomes part of a file's name, and so must mean nothing else to any file system.
  const std::string& file_name() const;

  /// A path from the case's folder.
  Path path() const;

 private:
  void expect(Setting::Kind kind, std::string_view wanted) const;
  Value child(const Setting& setting) const;

  const Case* case_;
  const Setting* setting_;
  std::string key_;
};

/// A case's settings and constants.
class Case {
 public:
  /// `overrides` are as after --set.
  Case(const Path& file, const Words& overrides);

  /// Paths in it start from `folder`.
  Case(Setting root, Path folder, const Words& overrides);

  Case(const Case&) = delete;
  Case& operator=(const Case&) = delete;

  Value root() const { return {*this, root_, ""}; }

  /// As it was typed, with its overrides as comments, or else as TOML.
  std::string text() const;

  /// After all has been read: refuses a constant that an override added and nothing uses, which is a misspelling.
  void check_overrides_used() const;

 private:
  friend class Value;

  Case(const std::string& typed, const Path& file, const Words& overrides, int /*tag*/);

  const Formula& constant(const std::string& name) const;

  Setting root_;
  Path folder_;
  std::string typed_;
  mutable std::map<std::string, Formula> constants_;
  mutable Words resolving_;
  mutable std::set<std::string> used_;
};

}  // namespace meanfree
