#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree {
namespace {

const FieldName material_name{"material"};

GridField material_field(const MaterialMap& map) {
  return {material_name, [&map](std::span<const CellBox> boxes) {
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

std::vector<FieldName> names_in(const GridFields& source) {
  std::vector<FieldName> names(source.fields.begin(), source.fields.end());
  names.push_back(material_name);
  return names;
}

FieldChoice choice_of(const GridFields& source, const FieldPick& pick) {
  if (pick.field == source.fields.size()) return {material_field(source.map), true};
  const GridField& whole = source.fields[pick.field];
  if (pick.axes == whole.axes) return {whole};
  const auto read = [whole, component = pick.first_component](std::span<const CellBox> boxes) {
    const std::vector<double> all = whole.read_boxes(boxes);
    std::vector<double> values(all.size() / whole.components());
    for (Index i = 0; i < std::ssize(values); ++i) values[i] = all[i * whole.components() + component];
    return values;
  };
  return {{pick, read, whole.margin}};
}

}  // namespace

FieldChoice choose_field(const GridFields& source, const Value& name) {
  return choice_of(source, pick_field(names_in(source), name));
}

std::vector<FieldChoice> choose_fields(const GridFields& source, const Value& output) {
  std::vector<FieldChoice> choices;
  for (const FieldPick& pick : pick_fields(names_in(source), output)) choices.push_back(choice_of(source, pick));
  return choices;
}

Index margin_of(const std::vector<FieldChoice>& choices) {
  Index margin = 0;
  for (const FieldChoice& choice : choices) margin = std::max(margin, choice.field.margin);
  return margin;
}

}  // namespace meanfree
