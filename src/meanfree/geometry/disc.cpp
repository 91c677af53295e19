#include "meanfree/geometry/disc.hpp"

namespace meanfree {

void Disc::for_each_cell_near(const Grid& grid, double reach,
                              const std::function<void(const Cell&, Index)>& visit) const {
  grid.for_each_held_box([&](const CellBox& held) {
    for_each_cell(clipped(held, grid.cells_in(bounds().grown(reach + 2 * grid.spacing))), [&](const Cell& cell) {
      if (std::abs(height_of(grid.center(cell))) <= reach) visit(cell, grid.row_of(cell));
    });
  });
}

std::optional<Hit> Disc::hit(const Point& from, const Point& to) const {
  const double start = height_of(from);
  const double end = height_of(to);
  if ((start < 0) == (end < 0)) return {};
  const double fraction = start / (start - end);
  return covers(from + fraction * (to - from)) ? std::optional(Hit{fraction, normal}) : std::nullopt;
}

Footprint Disc::footprint(const Grid& grid) const {
  Footprint found;
  for_each_cell_near(grid, 2 * grid.spacing, [&](const Cell& cell, Index row) {
    for (int direction = 0; direction < direction_count; ++direction) {
      if (!is_link(direction, grid.dimensions)) continue;
      if (const std::optional<Hit> cut = hit(grid.center(cell), grid.center(cell + offset_of(direction)))) {
        found.cuts.push_back({row, static_cast<std::int32_t>(cell[0]), static_cast<float>(cut->fraction), direction});
      }
    }
  });
  return found;
}

std::vector<std::optional<Hit>> Disc::hits(std::span<const Point> from, std::span<const Point> to) const {
  std::vector<std::optional<Hit>> found;
  for (std::size_t i = 0; i < from.size(); ++i) found.push_back(hit(from[i], to[i]));
  return found;
}

}  // namespace meanfree
