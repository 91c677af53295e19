#include "meanfree/particles/balance.hpp"

#include <numeric>

#include "meanfree/particles/owners.hpp"

namespace meanfree {

Decomposition::Weigh weigh_particles(const Domain& domain, const Column& positions, const Buffer<Index>& id_buffer,
                                     Index count) {
  const OwningCell cell_of(domain);
  const std::vector<Index> ids = id_buffer.read({0, count});
  std::vector<Vec<std::int32_t>> cells(count);
  std::visit(
      [&](const auto& buffer) {
        const auto numbers = buffer.read({0, count * positions.components});
        for (Index i = 0; i < count; ++i) {
          Point position;
          std::copy_n(&numbers[i * positions.components], positions.components, position.begin());
          cells[i] = Vec<std::int32_t>(cell_of(position, ids[i]));
        }
      },
      positions.numbers);

  using Slicing = Decomposition::Slicing;
  return [ranks = domain.ranks(), cells = std::move(cells)](const Decomposition& so_far,
                                                            std::span<const Slicing> slicings) {
    std::vector<Range> of_rank(ranks.count());
    for (Index s = std::ssize(slicings) - 1; s >= 0; --s) {
      of_rank[slicings[s].rank] = {s, std::max(of_rank[slicings[s].rank].end, s + 1)};
    }
    // A particle counts at the first plane above it, and the sums along each slicing do the rest.
    std::vector<double> below(slicings.size() * Slicing::planes);
    for (const Vec<std::int32_t>& cell : cells) {
      const Range own = of_rank[so_far.owner(Cell(cell))];
      for (Index s = own.begin; s < own.end; ++s) {
        const Slicing& slicing = slicings[s];
        const Index offset = cell[slicing.axis] - slicing.between.begin;
        if (offset < slicing.between.size())
          ++below[s * Slicing::planes + (offset < 0 ? 0 : offset / slicing.step() + 1)];
      }
    }
    ranks.sum_each(below);
    for (auto first = below.begin(); first != below.end(); first += Slicing::planes) {
      std::partial_sum(first, first + Slicing::planes, first);
    }
    return below;
  };
}

}  // namespace meanfree
