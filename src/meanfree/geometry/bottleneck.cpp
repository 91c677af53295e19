#include "meanfree/geometry/bottleneck.hpp"

namespace meanfree {

Index find_bottleneck(const MaterialMap& map, std::vector<Cell> sources, std::span<const int> exit_faces) {
  Index narrowest = std::ssize(sources);
  if (map.bodies().empty() || exit_faces.empty()) return narrowest;
  const Grid& grid = map.grid();
  std::vector<bool> is_closed(grid.count());
  for (Index row = 0; row < grid.rows(); ++row) {
    for (const Span& solid : map.solids(row)) {
      std::fill_n(is_closed.begin() + row * grid.cells[0] + solid.x.begin, solid.x.size(), true);
    }
  }
  for (const Cell& cell : sources) is_closed[grid.number_of(cell)] = true;
  const auto is_exit = [&](const Cell& cell) {
    return std::ranges::any_of(exit_faces, [&](int face) { return !grid.contains(cell + outward_of(face)); });
  };

  std::vector<Cell> front = std::move(sources);
  std::vector<Cell> next;
  while (std::ranges::none_of(front, is_exit)) {
    for (const Cell& cell : front) {
      for (int face = 0; face < 2 * grid.dimensions; ++face) {
        const Cell way = outward_of(face);
        const std::optional<Cell> neighbour = grid.wrapped(cell + way);
        if (!neighbour || is_closed[grid.number_of(*neighbour)] || map.cut(cell, way) != nullptr) continue;
        is_closed[grid.number_of(*neighbour)] = true;
        next.push_back(*neighbour);
      }
    }
    if (next.empty()) return narrowest;
    narrowest = std::min(narrowest, std::ssize(next));
    front.swap(next);
    next.clear();
  }
  return narrowest;
}

}  // namespace meanfree
