#include "meanfree/geometry/bottleneck.hpp"

namespace meanfree {

Index find_bottleneck(const MaterialMap& map, std::vector<Cell> sources,
                      const std::function<bool(const Cell&)>& is_exit) {
  const Partition& partition = map.partition();
  const Ranks& ranks = partition.ranks();
  Index narrowest = ranks.sum(std::ssize(sources));
  if (map.bodies().empty() || !is_exit) return narrowest;

  const Grid& grid = map.grid();
  std::vector<bool> is_closed(grid.rows() * grid.cells[0]);
  for (Index row = 0; row < grid.rows(); ++row) {
    for (const Span& solid : map.solids(row)) {
      std::fill_n(is_closed.begin() + row * grid.cells[0] + solid.x.begin, solid.x.size(), true);
    }
  }
  const auto flag = [&](const Cell& cell) { return is_closed[grid.row_of(cell) * grid.cells[0] + cell[0]]; };
  for (const Cell& cell : sources) flag(cell) = true;

  for (std::vector<Cell> front = std::move(sources); !ranks.any(std::ranges::any_of(front, is_exit));) {
    std::vector<Cell> next;
    std::vector<std::vector<Cell>> for_others(ranks.count());
    for (const Cell& cell : front) {
      for (int face = 0; face < 2 * grid.dimensions; ++face) {
        const Cell way = outward_of(face);
        const std::optional<Cell> neighbour = grid.wrapped(cell + way);
        if (!neighbour || flag(*neighbour) || map.cut(cell, way) != nullptr) continue;
        flag(*neighbour) = true;
        const bool is_own = contains(partition.own_cells(), *neighbour);
        (is_own ? next : for_others[partition.decomposition().owner(*neighbour)]).push_back(*neighbour);
      }
    }
    for (const Cell& cell : ranks.exchange(for_others)) {
      if (!flag(cell)) next.push_back(cell);
      flag(cell) = true;
    }
    const Index width = ranks.sum(std::ssize(next));
    if (width == 0) break;
    narrowest = std::min(narrowest, width);
    front = std::move(next);
  }
  return narrowest;
}

}  // namespace meanfree
