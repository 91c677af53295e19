#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "meanfree/io/files.hpp"

namespace meanfree {

/// A case as plain data, whatever it was read from.
struct Setting {
  enum class Kind : std::uint8_t { number, text, boolean, list, table };

  Kind kind = Kind::table;
  std::string name;   ///< Its key in a table, or its position in a list.
  std::string place;  ///< "case.toml:12"
  double number = 0;
  std::string text;
  std::vector<Setting> children;
  bool added_by_override = false;
};

/// Throws an InputError if a setting lies within more lists and tables than any case needs.
void limit_depth(int depth, const std::string& place);

/// Keys may be typed in any letter case, but for those of constants. This spells them as the docs do.
void fold_keys(Setting& table);

/// `name` is the file's, for messages.
Setting parse_toml(std::string_view text, const std::string& name);

/// Of a table. `parse_toml` gives it back.
std::string to_toml(const Setting& table);

/// Applies "dotted.key=value". A value that is no TOML is text, since the shell takes quotation marks away.
void apply_override(Setting& root, const std::string& assignment);

}  // namespace meanfree
