#pragma once

#include "meanfree/geometry/material_map.hpp"
#include "meanfree/run/outputs/field_names.hpp"
#include "meanfree/run/outputs/species.hpp"

namespace meanfree {

/// A quantity on a grid.
struct GridField : FieldName {
  /// The values in one box after another, in SI units, with x running fastest and a cell's components together. NaN
  /// in solids. On a GPU each call is a round trip, so ask for many small boxes at once.
  std::function<std::vector<double>(std::span<const CellBox>)> read_boxes;
  Index margin = 0;  ///< How far past the boxes it looks.

  std::vector<double> read(const CellBox& box) const { return read_boxes({&box, 1}); }
};

/// What a solver shows of its state to the outputs. They add the field `material` from the map.
struct GridFields {
  const MaterialMap& map;
  std::vector<GridField> fields;
  std::vector<Species> species;
  bool double_precision = false;

  /// Collective. Lets fields look this many cells past the rank's own, which may be up to 5, until the next step.
  std::function<void(Index depth)> reach;
};

/// A field, or one component of a vector, as an output names it.
struct FieldChoice {
  GridField field;
  bool is_material = false;
};

FieldChoice choose_field(const GridFields& source, const Value& name);

/// The `fields` of an output.
std::vector<FieldChoice> choose_fields(const GridFields& source, const Value& output);

/// The widest among them.
Index margin_of(const std::vector<FieldChoice>& choices);

OutputKind points_output(const GridFields& source);
OutputKind line_output(const GridFields& source);
OutputKind image_output(const GridFields& source);
OutputKind snapshot_output(const GridFields& source);

}  // namespace meanfree
