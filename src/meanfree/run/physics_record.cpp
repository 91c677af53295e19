#include "meanfree/run/physics_record.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

bool may_change(const Value& value) {
  return std::ranges::count(Words{"output", "checkpoint", "time.end", "time.steps", "time.until_steady"}, value.key()) >
         0;
}

bool is_file(const Value& value) {
  return value.name() == "file" && value.key() != "constants.file" && value.is(Setting::Kind::text);
}

std::string describe_content(const Value& file) {
  std::string bytes;
  try {
    bytes = read_file(file.path(), std::numeric_limits<std::size_t>::max());
  } catch (const InputError& error) {
    file.fail(error.what());
  }
  return fmt::format("{} bytes with the hash {:016x}", bytes.size(), hash_text(bytes));
}

Setting recorded(const Value& value) {
  Setting setting{.kind = value.setting().kind, .name = value.name(), .number = value.setting().number};
  setting.text = is_file(value) ? describe_content(value) : value.setting().text;
  for (const Value& entry : value.entries()) {
    if (!may_change(entry)) setting.children.push_back(recorded(entry));
  }
  return setting;
}

/// The same for two ways to write one value. Text that is no formula is a word, in any letter case.
std::string meaning_of(const Value& value) {
  if (value.is(Setting::Kind::boolean)) return value.boolean() ? "true" : "false";
  if (value.is(Setting::Kind::list)) return fmt::format("a list of {}", value.entries().size());
  if (value.is(Setting::Kind::table)) return "a table";
  try {
    const Formula formula = value.formula(in_space() | in_time);
    if (formula.uses() == 0) return fmt::format("{}", formula());
    std::string program;
    for (const auto& [operation, operands, uses, number] : formula.nodes()) {
      program += fmt::format("{} {} {} {};", operation != nullptr ? operation->name : "", fmt::join(operands, " "),
                             uses, number);
    }
    return program;
  } catch (const InputError&) {
    return value.is(Setting::Kind::text) ? lower_case(value.text()) : "not finite";
  }
}

std::string shown(const Value& value) {
  const std::string meaning = meaning_of(value);
  return meaning.ends_with(';') ? fmt::format("\"{:.200}\"", value.text()) : meaning;
}

struct Comparison {
  const Path& checkpoint;
  std::string changed_constants;

  [[noreturn]] void refuse(const Value& value, const std::string& change) const {
    value.fail(fmt::format(
        "{} when {} was written{}. A run that goes on may change only its end, its outputs and [checkpoint]; change it "
        "back, or start again with --overwrite",
        change, checkpoint.string(), changed_constants));
  }

  void compare(const Value& now, const Value& before) const {
    if (is_file(now) && is_file(before)) {
      if (describe_content(now) != before.text()) refuse(now, "names a file that had other content");
      return;
    }
    if (meaning_of(now) != meaning_of(before)) refuse(now, fmt::format("is {}, and was {}", shown(now), shown(before)));
    const std::vector<Value> earlier = before.entries();
    const std::vector<Value> present = now.entries();
    for (const Value& entry : present) {
      // Constants count only through the keys that use them.
      if (may_change(entry) || entry.key() == "constants") continue;
      const auto found = std::ranges::find(earlier, entry.name(), &Value::name);
      if (found == earlier.end()) refuse(entry, "was not set");
      compare(entry, *found);
    }
    for (const Value& entry : earlier) {
      if (entry.key() == "constants" || std::ranges::count(present, entry.name(), &Value::name) > 0) continue;
      refuse(now, fmt::format("'{}' is missing, and was {}", entry.name(), shown(entry)));
    }
  }
};

}  // namespace

std::uint64_t hash_meaning(const Value& value, const Words& but_for) {
  std::string text = meaning_of(value);
  for (const Value& entry : value.entries()) {
    if (std::ranges::count(but_for, entry.name()) == 0)
      text += fmt::format(" {}={}", entry.name(), hash_meaning(entry));
  }
  return hash_text(text);
}

std::string record_physics(const Value& root) { return to_toml(recorded(root)); }

void require_same_physics(const Value& root, const std::string& record, const Path& checkpoint) {
  const Case earlier(parse_toml(record, checkpoint.string()), {}, {});
  Words changed;
  const std::optional<Value> constants = root.find("constants");
  if (const std::optional<Value> before = earlier.root().find("constants"); before && constants) {
    for (const Value& constant : constants->entries()) {
      const std::optional<Value> then = before->find(constant.name());
      const auto as_typed = [](const Value& value) { return std::pair(value.setting().number, value.setting().text); };
      if (then && as_typed(*then) != as_typed(constant)) changed.push_back("constants." + constant.name());
    }
  }
  const Comparison comparison{checkpoint, changed.empty() ? "" : fmt::format(" (see {})", fmt::join(changed, ", "))};
  comparison.compare(root, earlier.root());
}

}  // namespace meanfree
