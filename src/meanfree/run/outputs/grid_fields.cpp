#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree {
namespace {

GridField material_field(const MaterialMap& map) {
  return {"material", "", {}, [&map](std::span<const CellBox> boxes) {
            std::vector<double> values;
            for (const CellBox& box : boxes) {
              const auto first = values.insert(values.end(), volume(box), 0.0);
              for_each_row(box, [&](const Cell& row) {
                for (const Span& span : map.solids(map.grid().row_of(row))) {
                  const Range x = span.x.clipped(box[0]);
                  if (!x.empty())
                    std::fill_n(first + place_in(box, {x.begin, row[1], row[2]}), x.size(), span.material);
                }
              });
            }
            return values;
          }};
}

GridField component_of(const GridField& vector, Index axis) {
  return {vector.name + "_" + axis_names[axis],
          vector.unit,
          {},
          [vector, axis](std::span<const CellBox> boxes) {
            const std::vector<double> all = vector.read_boxes(boxes);
            std::vector<double> values(all.size() / vector.components());
            for (Index i = 0; i < std::ssize(values); ++i)
              values[i] = all[i * vector.components() + axis - vector.axes.begin];
            return values;
          },
          vector.margin};
}

}  // namespace

Words FieldChoice::columns() const {
  return field.axes.empty() ? Words{field.name} : component_names(field.name, field.axes);
}

FieldChoice choose_field(const GridFields& source, const Value& name) {
  std::vector<FieldChoice> choices;
  for (const GridField& field : source.fields) {
    choices.push_back({field});
    for (Index a = field.axes.begin; a < field.axes.end; ++a) choices.push_back({component_of(field, a)});
  }
  choices.push_back({material_field(source.map), true});
  Words names;
  for (const FieldChoice& choice : choices) names.push_back(choice.field.name);
  return choices[name.choice(names)];
}

std::vector<FieldChoice> choose_fields(const GridFields& source, const Value& output) {
  const Value names = output["fields"];
  std::vector<FieldChoice> choices;
  std::set<std::string> columns;
  for (const Value& name : names.list()) {
    choices.push_back(choose_field(source, name));
    for (const std::string& column : choices.back().columns()) {
      if (!columns.insert(column).second) name.fail("repeats an earlier field; remove it");
    }
  }
  if (choices.empty()) names.fail("is empty; name a field");
  return choices;
}

Index margin_of(const std::vector<FieldChoice>& choices) {
  Index margin = 0;
  for (const FieldChoice& choice : choices) margin = std::max(margin, choice.field.margin);
  return margin;
}

}  // namespace meanfree
