#include "meanfree/run/case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <numbers>

#include "meanfree/base/error.hpp"
#include "meanfree/base/physical_constants.hpp"

namespace meanfree {
namespace {

constexpr std::size_t largest_case = std::size_t{16} << 20;
constexpr std::size_t deepest_constants = 100;

const std::map<std::string, Formula>& built_in_constants() {
  static const std::map<std::string, Formula> constants = {{"pi", std::numbers::pi},
                                                           {"c", si::light_speed},
                                                           {"q_e", si::elementary_charge},
                                                           {"m_e", si::electron_mass},
                                                           {"m_p", si::proton_mass},
                                                           {"eps0", si::permittivity},
                                                           {"mu0", si::permeability},
                                                           {"k_B", si::boltzmann_constant},
                                                           {"mm", 1e-3},
                                                           {"um", 1e-6},
                                                           {"nm", 1e-9},
                                                           {"ps", 1e-12},
                                                           {"fs", 1e-15},
                                                           {"eV", si::elementary_charge}};
  return constants;
}

/// Molecular dynamics has units of its own, so SI values would mislead there. Its formulas are in a distance.
const std::map<std::string, Formula>& constants_for(const Value& root) {
  static const std::map<std::string, Formula> of_atoms = {{"pi", std::numbers::pi}, {"r", Formula::parse("x", {})}};
  const std::optional<Value> solver = root.find("solver");
  return solver && solver->is(Setting::Kind::text) && lower_case(solver->text()) == "md" ? of_atoms
                                                                                         : built_in_constants();
}

/// An error that already names its place, as one in a constant does when a formula uses it.
class PlacedError : public InputError {
 public:
  using InputError::InputError;
};

bool contains(const Words& words, const std::string& word) { return std::ranges::count(words, word) > 0; }

std::vector<Value> limited_entries(const Value& value) {
  constexpr std::size_t most = 10'000;
  const std::size_t count = value.setting().children.size();
  if (count > most) value.fail(fmt::format("has {} entries, and the limit is {}; join or remove some", count, most));
  return value.entries();
}

}  // namespace

Value::Value(const Case& owner, const Setting& setting, std::string key)
    : case_(&owner), setting_(&setting), key_(std::move(key)) {}

void Value::fail(std::string_view problem) const { throw PlacedError(fmt::format("{}: {}", origin(), problem)); }

void Value::expect(Setting::Kind kind, std::string_view wanted) const {
  constexpr std::array kinds = {"a number", "text", "true or false", "a list", "a table"};
  if (!is(kind)) fail(fmt::format("is {}; give {}", kinds[static_cast<int>(setting_->kind)], wanted));
}

Value Value::child(const Setting& setting) const {
  return {*case_, setting, key_.empty() ? setting.name : key_ + "." + setting.name};
}

const Value& Value::allow(const Words& keys) const {
  expect(Setting::Kind::table, fmt::format("one table, as [{}] starts", key_));
  for (const Value& entry : entries()) {
    if (contains(keys, entry.name())) continue;
    entry.fail(fmt::format("unknown key; the nearest is '{}' (here there are {})", nearest_word(entry.name(), keys),
                           fmt::join(keys, ", ")));
  }
  return *this;
}

std::optional<Value> Value::find(const std::string& key) const {
  expect(Setting::Kind::table, "a table");
  const auto found = std::ranges::find(setting_->children, key, &Setting::name);
  return found == setting_->children.end() ? std::nullopt : std::optional(child(*found));
}

Value Value::operator[](const std::string& key) const {
  std::optional<Value> found = find(key);
  if (!found) fail(fmt::format("'{}' is missing; add it", key));
  return *found;
}

std::vector<Value> Value::entries() const {
  std::vector<Value> values;
  values.reserve(setting_->children.size());
  for (const Setting& setting : setting_->children) values.push_back(child(setting));
  return values;
}

std::vector<Value> Value::list() const {
  expect(Setting::Kind::list, "a list in [brackets]");
  return entries();
}

std::vector<Value> Value::list(std::size_t length) const {
  std::vector<Value> values = list();
  if (values.size() != length) fail(fmt::format("has {} entries; give {}, one for each axis", values.size(), length));
  return values;
}

std::vector<Value> Value::tables(const std::string& key) const {
  const std::optional<Value> found = find(key);
  if (!found) return {};
  found->expect(Setting::Kind::list, fmt::format("tables that each start with [[{}]]", key));
  return limited_entries(*found);
}

Formula Value::formula(Variables allowed, const Words& further) const {
  Formula formula = setting_->number;
  if (!is(Setting::Kind::number)) {
    expect(Setting::Kind::text, "a number or a \"formula\"");
    try {
      Formula variable;
      formula = Formula::parse(text(), [&](const std::string& name) -> const Formula& {
        if (!contains(further, name)) return case_->constant(name);
        const auto number = static_cast<int>(time_variable + 1 + (std::ranges::find(further, name) - further.begin()));
        allowed |= 1U << number;
        return variable = Formula::variable(number);
      });
    } catch (const PlacedError&) {
      throw;
    } catch (const InputError& error) {
      fail(fmt::format("in \"{:.200}\": {}{}", text(), error.what(),
                       further.empty() ? "" : "; here it may also use " + alternatives(further)));
    }
  }
  if (const Variables excess = formula.uses() & ~allowed; excess != 0) {
    fail(fmt::format("cannot vary with {} here; remove that from \"{:.200}\"", "xyzt"[std::countr_zero(excess)],
                     text()));
  }
  if (formula.uses() == 0 && !std::isfinite(formula())) fail(fmt::format("is {}; give a finite number", formula()));
  return formula;
}

double Value::number() const { return formula(0)(); }

double Value::positive() const {
  const double value = number();
  if (value <= 0) fail(fmt::format("is {:g}; give a number above 0", value));
  return value;
}

Index Value::count(Index least, Index most) const {
  const double value = number();
  const double whole = std::round(value);
  const bool is_whole = std::abs(value - whole) <= 1e-12 * std::abs(value);
  if (!is_whole || whole < static_cast<double>(least)) {
    fail(fmt::format("is {:.15g}; give a whole number, {} or more", value, least));
  }
  if (whole > static_cast<double>(most)) fail(fmt::format("is {:g}; the limit is {}", value, most));
  return static_cast<Index>(whole);
}

bool Value::boolean() const {
  expect(Setting::Kind::boolean, "true or false, without quotes");
  return setting_->number != 0;
}

const std::string& Value::text() const {
  expect(Setting::Kind::text, "text in \"quotes\"");
  return setting_->text;
}

Point Value::point(int dimensions) const {
  Point point;
  std::ranges::transform(list(dimensions), point.begin(), &Value::number);
  return point;
}

VectorFormula Value::vector(int dimensions, Variables allowed) const {
  VectorFormula vector;
  std::ranges::transform(list(dimensions), vector.begin(), [&](const Value& entry) { return entry.formula(allowed); });
  return vector;
}

std::size_t Value::choice(const Words& words) const {
  const std::string typed = lower_case(text());
  const auto found = std::ranges::find(words, typed, lower_case);
  if (found != words.end()) return found - words.begin();
  fail(fmt::format("'{}' is unknown; the nearest is '{}' (give {})", text(), nearest_word(typed, words),
                   alternatives(words)));
}

const std::string& Value::file_name() const {
  const std::string& name = text();
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("_-+=., ").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (name.empty() || name.size() > 100 || name[0] == '.' || !std::ranges::all_of(name, is_plain)) {
    fail("names a file in the results; use up to 100 letters, digits, spaces and _ - + = . , with no dot first");
  }
  return name;
}

Path Value::path() const { return case_->folder_ / text(); }

Case::Case(const Path& file, const Words& overrides) : Case(read_file(file, largest_case), file, overrides, 0) {}

Case::Case(const std::string& typed, const Path& file, const Words& overrides, int /*tag*/)
    : Case(parse_toml(typed, file.string()), file.parent_path(), overrides) {
  typed_ = typed;
  for (const std::string& assignment : overrides) typed_ += "\n# --set " + assignment;
}

std::string Case::text() const { return typed_.empty() ? to_toml(root_) : typed_; }

Case::Case(Setting root, Path folder, const Words& overrides) : root_(std::move(root)), folder_(std::move(folder)) {
  fold_keys(root_);
  for (const std::string& assignment : overrides) apply_override(root_, assignment);
  constants_ = constants_for(this->root());
  const std::optional<Value> constants = this->root().find("constants");
  if (!constants) return;
  if (!constants->is(Setting::Kind::table)) constants->fail("give one table, as [constants] starts");
  for (const Value& entry : limited_entries(*constants)) {
    if (constants_.contains(entry.name()) || Formula::reserves(entry.name())) {
      entry.fail(fmt::format("'{}' is built in and cannot be redefined; choose another name", entry.name()));
    }
  }
  for (const Value& entry : constants->entries()) {
    const bool was_used = used_.contains(entry.name());
    constant(entry.name());
    if (!was_used) used_.erase(entry.name());
  }
}

const Formula& Case::constant(const std::string& name) const {
  used_.insert(name);
  if (const auto known = constants_.find(name); known != constants_.end()) return known->second;

  const std::optional<Value> table = root().find("constants");
  const std::optional<Value> definition = table ? table->find(name) : std::nullopt;
  if (!definition) {
    Words names;
    for (const Value& entry : table ? table->entries() : std::vector<Value>()) names.push_back(entry.name());
    for (const auto& entry : constants_for(root())) names.push_back(entry.first);
    throw InputError(fmt::format("'{}' is not defined; the nearest is '{}', or add it to [constants]", name,
                                 nearest_word(name, names)));
  }
  if (contains(resolving_, name)) {
    definition->fail(
        fmt::format("depends on itself ({} -> {}); give one of these a value", fmt::join(resolving_, " -> "), name));
  }
  if (resolving_.size() >= deepest_constants) {
    definition->fail(fmt::format("ends a chain of {} constants, which is the limit; shorten it", deepest_constants));
  }
  resolving_.push_back(name);
  Formula formula = definition->formula(in_space() | in_time);
  resolving_.pop_back();
  return constants_[name] = std::move(formula);
}

void Case::check_overrides_used() const {
  const std::optional<Value> table = root().find("constants");
  if (!table) return;
  const Setting& constants = *std::ranges::find(root_.children, "constants", &Setting::name);
  Words in_file;
  for (const Setting& entry : constants.children) {
    if (!entry.added_by_override) in_file.push_back(entry.name);
  }
  for (const Setting& entry : constants.children) {
    if (!entry.added_by_override || used_.contains(entry.name)) continue;
    (*table)[entry.name].fail(
        fmt::format("the case has no such constant{}",
                    in_file.empty() ? "" : "; the nearest is '" + nearest_word(entry.name, in_file) + "'"));
  }
}

}  // namespace meanfree
