#include "meanfree/fluid/drainage.hpp"

#include <fmt/format.h>

#include <map>

#include "meanfree/base/error.hpp"

namespace meanfree::fluid {

bool meets_opening(const Settings& settings, int boundary, const Cut& cut) {
  return settings.boundary_of(cut.material) == boundary &&
         dot(Point(offset_of(cut.direction)), settings.outward(boundary)) > 0;
}

std::vector<Cell> cells_at(const Settings& settings, const MaterialMap& map, int boundary) {
  const Grid& grid = map.grid();
  const CellBox& own = map.partition().own_cells();
  std::vector<Cell> cells;
  if (boundary < first_opening) {
    for_each_cell(clipped(grid.layer_at(boundary), own), [&](const Cell& cell) {
      if (map.material(cell) == 0) cells.push_back(cell);
    });
    return cells;
  }
  settings.opening(boundary).disc.for_each_cell_near(grid, 3 * grid.spacing, [&](const Cell& cell, Index /*row*/) {
    const auto meets = [&](const Cut& cut) { return meets_opening(settings, boundary, cut); };
    if (contains(own, cell) && std::ranges::any_of(map.cuts(cell), meets)) cells.push_back(cell);
  });
  return cells;
}

Drainage::Drainage(const Settings& settings, const MaterialMap& map)
    : compartments_(map),
      drains_(compartments_.count()),
      has_opening_(drains_.size()),
      has_outlet_(settings.count(FaceKind::outlet) > 0) {
  std::map<int, std::vector<char>> touched;
  std::vector<int> ways_out(drains_.size());
  for (const int boundary : settings.boundaries()) {
    const FaceKind kind = settings.boundary(boundary).kind;
    if (kind != FaceKind::inlet && kind != FaceKind::outlet) continue;
    std::vector<char>& own = touched[boundary] = std::vector<char>(drains_.size());
    for (const Cell& cell : cells_at(settings, map, boundary)) own[compartments_.of(cell)] = 1;
    map.partition().ranks().combine(std::span(own), std::bit_or<char>());
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i] == 0) continue;
      ++ways_out[i];
      if (kind == FaceKind::outlet) drains_[i] = 1;
      if (boundary >= first_opening) has_opening_[i] = 1;
    }
  }
  for (const auto& [boundary, own] : touched) {
    bool leads_on = boundary < first_opening;
    for (std::size_t i = 0; i < own.size(); ++i)
      leads_on = leads_on || (own[i] != 0 && (ways_out[i] > 1 || touched.size() == 1));
    if (leads_on) continue;
    throw InputError(fmt::format(
        "{}: {}; 'normal' must point into the fluid, and 'center' lie on the tube's end or inside the tube",
        settings.opening(boundary).origin,
        std::ranges::count(own, 1) == 0 ? "has no fluid in front of it"
                                        : "no way leads from its front to another opening, an inlet or an outlet"));
  }
}

}  // namespace meanfree::fluid
