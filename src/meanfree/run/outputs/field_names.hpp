// How outputs name the fields of any solver.
#pragma once

#include "meanfree/run/output.hpp"

namespace meanfree {

struct FieldName {
  std::string name;
  std::string unit;
  Range axes;  ///< Those along which a vector has components. Empty for a scalar.

  Index components() const { return std::max<Index>(axes.size(), 1); }
  std::string label() const { return unit.empty() ? name : name + " (" + unit + ")"; }
  Words columns() const { return axes.empty() ? Words{name} : component_names(name, axes); }
};

/// A field, or one component of a vector, which then is a scalar.
struct FieldPick : FieldName {
  std::size_t field;      ///< Its place among the known ones.
  Index first_component;  ///< From 0.
};

FieldPick pick_field(const std::vector<FieldName>& known, const Value& name);

/// The `fields` of an output.
std::vector<FieldPick> pick_fields(const std::vector<FieldName>& known, const Value& output);

}  // namespace meanfree
