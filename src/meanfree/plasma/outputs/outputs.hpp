#pragma once

#include "meanfree/plasma/readings/readings.hpp"

namespace meanfree::plasma {

/// The table that adds particles to a case.
inline constexpr const char* species_table = "species";

/// What outputs are made from. The readings are there once the run has started.
struct Source {
  const Problem& problem;
  std::function<Readings&()> readings;

  /// E, B, J, the charge and the densities. The first three have three quantities each, and the others one.
  std::vector<FieldName> fields() const;
  Words species_names() const;
};

inline Index first_quantity(const FieldPick& pick) {
  const auto field = static_cast<Index>(pick.field);
  return field < 3 ? 3 * field + pick.first_component : charge_density + field - 3;
}

std::vector<OutputKind> output_kinds(const Source& source);

OutputKind totals_output(const Source& source);
OutputKind points_output(const Source& source);
OutputKind line_output(const Source& source);
OutputKind image_output(const Source& source);
OutputKind snapshot_output(const Source& source);

}  // namespace meanfree::plasma
