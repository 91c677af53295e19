#pragma once

#include "meanfree/base/real.hpp"
#include "meanfree/run/outputs/field_names.hpp"
#include "meanfree/run/outputs/where.hpp"

namespace meanfree {

struct HistogramAxis {
  int quantity = 0;
  double lower = 0;
  double upper = 1;
  Index bins = 0;

  /// -1 outside the range. A bin holds its lower edge, and the last also its upper one.
  MEANFREE_INLINE Index bin_of(double value) const {
    if (!(value >= lower && value <= upper)) return -1;
    return std::min(static_cast<Index>((value - lower) / (upper - lower) * static_cast<double>(bins)), bins - 1);
  }
};

/// What a solver gives the `histogram` output.
struct HistogramSource {
  Words species;
  std::string table;                  ///< That adds particles to a case.
  std::vector<FieldName> quantities;  ///< Scalars of a particle. Those with no name are not on offer.

  /// Collective. The physical particles of a species in each bin, with the last axis running fastest.
  std::function<std::vector<double>(std::size_t species, std::span<const HistogramAxis>, const Where&)> count;
  std::function<Where(const Value& output)> read_where;
};

OutputKind histogram_output(const HistogramSource& source);

}  // namespace meanfree
