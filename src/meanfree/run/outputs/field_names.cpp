#include "meanfree/run/outputs/field_names.hpp"

namespace meanfree {

FieldPick pick_field(const std::vector<FieldName>& known, const Value& name) {
  std::vector<FieldPick> picks;
  for (std::size_t i = 0; i < known.size(); ++i) {
    picks.push_back({known[i], i, 0});
    for (Index c = 0; c < known[i].axes.size(); ++c)
      picks.push_back({{known[i].columns()[c], known[i].unit, {}}, i, c});
  }
  Words names;
  for (const FieldPick& pick : picks) names.push_back(pick.name);
  return picks[name.choice(names)];
}

std::vector<FieldPick> pick_fields(const std::vector<FieldName>& known, const Value& output) {
  const Value names = output["fields"];
  std::vector<FieldPick> picks;
  std::set<std::string> columns;
  for (const Value& name : names.list()) {
    picks.push_back(pick_field(known, name));
    for (const std::string& column : picks.back().columns()) {
      if (!columns.insert(column).second) name.fail("repeats an earlier field; remove it");
    }
  }
  if (picks.empty()) names.fail("is empty; name a field");
  return picks;
}

}  // namespace meanfree
