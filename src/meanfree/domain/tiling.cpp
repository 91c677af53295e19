#include "meanfree/domain/tiling.hpp"

#include <numeric>

namespace meanfree {
namespace {

/// New cuts cost several steps, so the busiest rank must gain this factor.
constexpr double least_gain = 1.05;

}  // namespace

Decomposition Tiling::decompose(int ranks, const Decomposition::Weigh& weigh) const {
  const Point lengths = Point::from([&](int a) { return counts()[a] > 1 ? static_cast<double>(size[a]) : 0; });
  return Decomposition(counts(), lengths, ranks, weigh).in_cells(size, cells);
}

bool Tiling::balance(Domain& domain, std::span<const double> work) const {
  const Ranks& ranks = domain.ranks();
  const double own_work = std::accumulate(work.begin(), work.end(), 0.0);
  const double most = ranks.max(own_work);
  // Whole numbers add up alike in any order, so all ranks decide alike.
  if (most <= least_gain * ranks.sum(own_work) / ranks.count()) return false;

  const auto weigh = [&](const Decomposition& /*so_far*/, std::span<const Decomposition::Slicing> slicings) {
    std::vector<double> below;
    for (const Decomposition::Slicing& slicing : slicings) {
      const CellBox part = clipped(slicing.box, own);
      const Range layers = part[slicing.axis];
      std::vector<double> sums(layers.size() + 1);
      for_each_cell(part,
                    [&](const Cell& tile) { sums[tile[slicing.axis] - layers.begin + 1] += work[slot_of(tile)]; });
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      for (int number = 0; number < Decomposition::Slicing::planes; ++number) {
        below.push_back(sums[std::clamp<Index>(slicing.plane(number) - layers.begin, 0, layers.size())]);
      }
    }
    ranks.sum_each(below);
    return below;
  };
  Decomposition cuts = decompose(ranks.count(), weigh);
  std::vector<double> shares(ranks.count());
  for (Index slot = 0; slot < slots(); ++slot) shares[cuts.owner(corner_of(cells_of(tile_in(slot))))] += work[slot];
  ranks.sum_each(shares);
  if (least_gain * std::ranges::max(shares) >= most) return false;
  domain.adopt(std::move(cuts));
  return true;
}

}  // namespace meanfree
