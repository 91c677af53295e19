#include "meanfree/geometry/compartments.hpp"

#include <numeric>
#include <utility>

#include "meanfree/grid/row_exchange.hpp"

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
    if (!map.partition().is_live(row)) continue;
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
  std::vector<Index> roots(all.size());
  for (Index i = 0; i < stretches_.size(); ++i) roots[i] = sets.root(i);
  number(map.partition(), roots);
}

/// Each set is labelled with its first cell in the whole grid. The lowest labels spread from rank to rank.
void Compartments::number(const Partition& partition, const std::vector<Index>& roots) {
  const auto first_cell = [&](const Stretch& s) { return grid_.number_of(grid_.cell_at(s.x.begin, s.row)); };
  std::vector<Index> labels(roots.size(), grid_.count());
  bool has_changed = false;
  const auto lower = [&](Index i, Index label) {
    has_changed = has_changed || label < labels[roots[i]];
    labels[roots[i]] = std::min(labels[roots[i]], label);
  };
  for (Index i = 0; i < stretches_.size(); ++i) lower(i, first_cell(stretches_.all()[i]));

  const RowExchange exchange(partition, [&](Index row) { return stretches_.range(row).size() * Index{sizeof(Index)}; });
  const auto each_label = [&](const auto& visit) {
    return [&, visit](std::span<const Index> rows, std::byte* records) {
      auto* label = reinterpret_cast<Index*>(records);
      for (const Index row : rows) {
        for (Index i = stretches_.range(row).begin; i < stretches_.range(row).end; ++i) visit(i, *label++);
      }
    };
  };
  while (partition.ranks().any(std::exchange(has_changed, false))) {
    exchange.run(each_label([&](Index i, Index& label) { label = labels[roots[i]]; }), each_label(lower));
  }

  std::vector<Index> firsts;
  for (Index i = 0; const Stretch& stretch : stretches_.all()) {
    if (labels[roots[i++]] == first_cell(stretch) && partition.owns(stretch.row)) firsts.push_back(first_cell(stretch));
  }
  firsts = partition.ranks().gather_to_all(firsts);
  std::ranges::sort(firsts);
  count_ = std::max(static_cast<int>(firsts.size()), 1);
  for (const Index root : roots) numbers_.push_back(std::ranges::lower_bound(firsts, labels[root]) - firsts.begin());
}

int Compartments::of(const Cell& cell) const {
  if (count_ == 1) return 0;
  const std::span<const Stretch> in_row = stretches_[grid_.row_of(cell)];
  const auto found = std::ranges::upper_bound(in_row, cell[0], {}, [](const Stretch& s) { return s.x.end; });
  return numbers_[&*found - stretches_.all().data()];
}

}  // namespace meanfree
