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
};

template <class On, class Real>
void add_to_bins(On& on, const Batch<Real>& batch, const Binning& binning, Buffer<Index>& bins);

/// Lists a tile's particles from its first result on, and counts them. If there are any ids, it takes only those.
template <class On, class Real>
void list_rows(On& on, const Batch<Real>& batch, const Buffer<Index>& ids, double weight_unit,
               Buffer<ParticleRow>& rows, Buffer<std::int32_t>& counts);

}  // namespace meanfree::plasma
