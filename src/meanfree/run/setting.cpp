#include "meanfree/run/setting.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <functional>
#include <set>
#include <sstream>

#include "meanfree/base/error.hpp"
#include "meanfree/base/text.hpp"

namespace meanfree {
namespace {

using PlaceOf = std::function<std::string(const toml::source_region&)>;

Setting convert(const toml::node& node, std::string name, const PlaceOf& place_of, int depth = 0) {
  Setting setting{.name = std::move(name), .place = place_of(node.source())};
  limit_depth(depth, setting.place);
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, child] : *table) {
      setting.children.push_back(convert(child, std::string(key.str()), place_of, depth + 1));
    }
  } else if (const toml::array* array = node.as_array()) {
    setting.kind = Setting::Kind::list;
    for (const toml::node& child : *array) {
      setting.children.push_back(convert(child, std::to_string(setting.children.size()), place_of, depth + 1));
    }
  } else if (node.is_boolean()) {
    setting.kind = Setting::Kind::boolean;
    setting.number = node.value_or(false) ? 1 : 0;
  } else if (node.is_number()) {
    setting.kind = Setting::Kind::number;
    setting.number = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
  } else if (node.is_string()) {
    setting.kind = Setting::Kind::text;
    setting.text = node.value_or("");
  } else {
    throw InputError(
        fmt::format("{}: a case holds no dates or times of day; give a number, or quote it", setting.place));
  }
  return setting;
}

/// Calls `add(node)` with the setting as a TOML node of its type.
void convert(const Setting& setting, const std::function<void(toml::node&&)>& add) {
  if (setting.kind == Setting::Kind::number) return add(toml::value(setting.number));
  if (setting.kind == Setting::Kind::boolean) return add(toml::value(setting.number != 0));
  if (setting.kind == Setting::Kind::text) return add(toml::value<std::string>(setting.text));
  toml::array array;
  toml::table table;
  for (const Setting& child : setting.children) {
    convert(child, [&](toml::node&& node) {
      if (setting.kind == Setting::Kind::list) return array.push_back(std::move(node));
      table.insert(child.name, std::move(node));
    });
  }
  setting.kind == Setting::Kind::list ? add(std::move(array)) : add(std::move(table));
}

/// toml++ limits the nesting of brackets, but a key of very many parts would overflow its stack.
void limit_keys(std::string_view text, const std::function<std::string(Index line)>& place_of) {
  constexpr int most_dots = 10'000;
  int dots = 0;
  Index line = 1;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    if (c == '.' && ++dots > most_dots) limit_depth(dots, place_of(line));
  }
}

std::string folded(const std::string& key, const Setting& table) {
  if (table.name == "constants") return key;
  const std::string lower = lower_case(key);
  return lower == "e" ? "E" : lower == "b" ? "B" : lower;
}

Setting parse_value(const std::string& text, const std::string& place) {
  limit_keys(text, [&](Index) { return place; });
  try {
    const toml::table table = toml::parse("value = " + text);
    if (table.size() == 1) return convert(*table.get("value"), "", [&](const auto&) { return place; });
  } catch (const toml::parse_error& error) {
    if (text.empty() || text.find_first_of("[{\"'") == 0) {
      throw InputError(fmt::format("{}: {}. Put the whole argument in single quotes, and text within it in double ones",
                                   place, error.description()));
    }
  }
  return {.kind = Setting::Kind::text, .place = place, .text = text};
}

std::string trimmed(const std::string& text) {
  const std::size_t begin = std::min(text.find_first_not_of(" \t"), text.size());
  return text.substr(begin, text.find_last_not_of(" \t") + 1 - begin);
}

}  // namespace

void limit_depth(int depth, const std::string& place) {
  constexpr int deepest = 32;
  if (depth <= deepest) return;
  throw InputError(fmt::format("{:.200}: lists and tables are nested deeper than {}, which is the limit; flatten them",
                               place, deepest));
}

void fold_keys(Setting& table) {
  std::set<std::string> keys;
  for (Setting& child : table.children) {
    if (table.kind == Setting::Kind::table) {
      child.name = folded(child.name, table);
      if (!keys.insert(child.name).second) {
        throw InputError(
            fmt::format("{}: '{}' is given twice, in different letter cases; remove one", child.place, child.name));
      }
    }
    fold_keys(child);
  }
}

Setting parse_toml(std::string_view text, const std::string& name) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError(fmt::format("{}: is UTF-16 text; save it as UTF-8", name));
  }
  limit_keys(text, [&](Index line) { return fmt::format("{}:{}", name, line); });
  try {
    Setting root = convert(toml::parse(text), "", [&](const toml::source_region& source) {
      return fmt::format("{}:{}", name, source.begin.line);
    });
    root.place = name;
    return root;
  } catch (const toml::parse_error& error) {
    const bool is_encoding = error.description().find("utf-8") != std::string_view::npos;
    throw InputError(fmt::format("{}:{}:{}: {}. {}", name, error.source().begin.line, error.source().begin.column,
                                 error.description(),
                                 is_encoding ? "Save the file as UTF-8"
                                             : "A case is TOML: text and formulas go in straight \"quotes\", and "
                                               "numbers look like 0.5 or 1e-3"));
  }
}

std::string to_toml(const Setting& table) {
  std::ostringstream text;
  convert(table,
          [&](toml::node&& node) { text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings); });
  return text.str();
}

void apply_override(Setting& root, const std::string& assignment) {
  const std::string place = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) throw InputError(place + ": write KEY=VALUE, as in constants.Re=400");

  Setting* target = &root;
  std::istringstream key(assignment.substr(0, equals));
  int depth = 0;
  for (std::string part; std::getline(key, part, '.');) {
    limit_depth(++depth, place);
    part = folded(trimmed(part), *target);
    const bool is_position = !part.empty() && part.find_first_not_of("0123456789") == std::string::npos;
    if (target->kind == Setting::Kind::text && !is_position) {
      // x_max = "outlet" is short for x_max = { kind = "outlet" }.
      target->children = {{.kind = target->kind, .name = "kind", .place = target->place, .text = target->text}};
      target->kind = Setting::Kind::table;
    }
    if (target->added_by_override && target->children.empty() && is_position) target->kind = Setting::Kind::list;
    auto& children = target->children;
    auto found = std::ranges::find(children, part, &Setting::name);
    if (found == children.end()) {
      if (target->kind == Setting::Kind::list && part != std::to_string(children.size())) {
        throw InputError(fmt::format("{}: {} is a list of {}, numbered from 0, and has no '{}'", place, target->name,
                                     children.size(), part));
      }
      if (target->kind != Setting::Kind::list && target->kind != Setting::Kind::table) {
        throw InputError(fmt::format("{}: {} is a single value, and has no '{}'", place, target->name, part));
      }
      found = children.insert(found, {.name = part, .place = place, .added_by_override = true});
    }
    target = &*found;
  }
  Setting value = parse_value(trimmed(assignment.substr(equals + 1)), place);
  value.name = target->name;
  value.added_by_override = target->added_by_override;
  fold_keys(value);
  *target = std::move(value);
}

}  // namespace meanfree
