#include "meanfree/geometry/compartments.hpp"

namespace meanfree {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The lowest member of the set.
  Index root(Index i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  void join(Index a, Index b) {
    const Index first = root(a);
    const Index second = root(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<Index> parents_;
};

}  // namespace

Compartments::Compartments(const MaterialMap& map) : grid_(map.grid()) {
  if (map.bodies().empty()) return;
  std::vector<Stretch> found;
  for (Index row = 0; row < grid_.rows(); ++row) {
    auto cut = map.cuts(row).begin();
    map.for_each_fluid_span(row, [&](Range span) {
      for (; cut != map.cuts(row).end() && cut->x < span.end - 1; ++cut) {
        if (cut->x < span.begin || cut->direction != direction_of({1, 0, 0})) continue;
        found.push_back({row, {span.begin, cut->x + 1}});
        span.begin = cut->x + 1;
      }
      found.push_back({row, span});
    });
  }
  stretches_ = {grid_.rows(), std::move(found)};

  // Periodic faces count as open, since a container's end may lie on them.
  const std::span<const Stretch> all = stretches_.all();
  DisjointSets sets(stretches_.size());
  for (Index i = 0; i < stretches_.size(); ++i) {
    const auto [row, cells] = all[i];
    const Index first = stretches_.range(row).begin;
    if (grid_.periodic[0] && cells.end == grid_.cells[0] && all[first].x.begin == 0) sets.join(i, first);
    for (const Cell& way : {Cell::along(1), Cell::along(2)}) {
      const std::optional<Cell> next = grid_.wrapped(grid_.cell_at(0, row) + way);
      const bool wraps = next != grid_.cell_at(0, row) + way;
      const Range others = next ? stretches_.range(grid_.row_of(*next)) : Range{};
      for (Index j = others.begin; j < others.end && all[j].x.begin < cells.end; ++j) {
        Range shared = cells.clipped(all[j].x);
        while (!wraps && !shared.empty() && map.cut(grid_.cell_at(shared.begin, row), way) != nullptr) ++shared.begin;
        if (!shared.empty()) sets.join(i, j);
      }
    }
  }
  count_ = 0;
  for (Index i = 0; i < stretches_.size(); ++i) {
    numbers_.push_back(sets.root(i) == i ? count_++ : numbers_[sets.root(i)]);
  }
}

int Compartments::of(const Cell& cell) const {
  if (count_ == 1) return 0;
  const std::span<const Stretch> in_row = stretches_[grid_.row_of(cell)];
  const auto found = std::ranges::upper_bound(in_row, cell[0], {}, [](const Stretch& s) { return s.x.end; });
  return numbers_[&*found - stretches_.all().data()];
}

}  // namespace meanfree
