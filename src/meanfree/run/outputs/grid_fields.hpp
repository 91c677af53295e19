#pragma once

#include "meanfree/geometry/material_map.hpp"
#include "meanfree/run/output.hpp"

namespace meanfree {

/// A quantity on a grid.
struct GridField {
  std::string name;
  std::string unit;
  Range axes;  ///< Those along which a vector has components. Empty for a scalar.

  /// The values in one box after another, in SI units, with x running fastest and a cell's components together. NaN
  /// in solids. On a GPU each call is a round trip, so ask for many small boxes at once.
  std::function<std::vector<double>(std::span<const CellBox>)> read_boxes;

  std::vector<double> read(const CellBox& box) const { return read_boxes({&box, 1}); }

  Index components() const { return std::max<Index>(axes.size(), 1); }
};

/// What a solver shows of its state to the outputs. They add the field `material` from the map.
struct GridFields {
  const MaterialMap& map;
  std::vector<GridField> fields;
  bool double_precision = false;
};

/// A field, or one component of a vector, as an output names it.
struct FieldChoice {
  GridField field;
  bool is_material = false;

  Words columns() const;
};

FieldChoice choose_field(const GridFields& source, const Value& name);

/// The `fields` of an output.
std::vector<FieldChoice> choose_fields(const GridFields& source, const Value& output);

OutputKind points_output(const GridFields& source);
OutputKind line_output(const GridFields& source);
OutputKind image_output(const GridFields& source);
OutputKind snapshot_output(const GridFields& source);

}  // namespace meanfree
