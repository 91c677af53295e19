// Each looks at the particles of a batch that are in the domain.
#pragma once

#include "meanfree/plasma/populations.hpp"
#include "meanfree/plasma/readings/readings.hpp"

namespace meanfree::plasma {

/// For each tile: their count, the sum of their weights, and that of the weights times γ - 1.
template <class On, class Real>
void tally_tiles(On& on, const Batch<Real>& batch, Buffer<Point>& results);

struct Binning {
  std::array<HistogramAxis, 2> axes;  ///< The second may have no bins.
  double rest_energy;
  double scale;  ///< From a weight to a whole number, so that the order of a sum does not matter.

  MEANFREE_INLINE Index whole(double weight) const { return static_cast<Index>(std::floor(scale * weight + 0.5)); }

  /// -1 outside the ranges.
  template <class Position, class Momentum>
  MEANFREE_INLINE Index bin_of(const Position& position, const Momentum& u) const {
    Index place = 0;
    for (const HistogramAxis& axis : axes) {
      if (axis.bins == 0) break;
      const Index bin = axis.bin_of(coordinate_of(axis.quantity, position, u, rest_energy));
      if (bin < 0) return -1;
      place = place * axis.bins + bin;
    }
    return place;
  }
};

template <class On, class Real>
void add_to_bins(On& on, const Batch<Real>& batch, const Binning& binning, Buffer<Index>& bins);

/// Lists a tile's particles from its first result on, and counts them. If there are any ids, it takes only those.
template <class On, class Real>
void list_rows(On& on, const Batch<Real>& batch, const Buffer<Index>& ids, double weight_unit,
               Buffer<ParticleRow>& rows, Buffer<std::int32_t>& counts);

}  // namespace meanfree::plasma
