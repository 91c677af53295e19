#include "meanfree/geometry/voxels.hpp"

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree {
namespace {

/// Which of a cell's neighbours are solid, by direction.
using Neighbours = std::array<bool, direction_count>;

/// Whether steps along the axes lead through fluid to a neighbour. Voxels that touch in an edge leave no gap.
bool can_reach(const Neighbours& is_solid, const Cell& offset) {
  if (is_solid[direction_of(offset)]) return false;
  for (int a = 0; a < 3; ++a) {
    if (offset[a] != 0 && can_reach(is_solid, offset - Cell::along(a, offset[a]))) return true;
  }
  return offset == Cell{};
}

}  // namespace

Voxels::Voxels(VoxelMask mask, const Space& space, bool invert)
    : space_{space.dimensions, space.lower, space.size, mask.counts},
      is_set_(std::move(mask.is_set)),
      invert_(invert) {}

std::vector<Span> Voxels::solid(const Grid& grid) const {
  return cpu::parallel_collect<Span>(grid.rows(), 64, [&](Range rows, std::vector<Span>& spans) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      for (Cell cell = grid.cell_at(0, row); cell[0] < grid.cells[0]; ++cell[0]) {
        if (is_solid(voxel_of(grid.center(cell)))) append_span(spans, row, {cell[0], cell[0] + 1});
      }
    }
  });
}

Footprint Voxels::footprint(const Grid& grid) const {
  // For each axis, the voxels of the cells from -1 on.
  std::array<std::vector<Index>, 3> voxels;
  for (int a = 0; a < 3; ++a) {
    for (Index i = -1; i <= grid.cells[a]; ++i) {
      voxels[a].push_back(voxel_of(grid.center(Cell::along(a, grid.periodic[a] ? modulo(i, grid.cells[a]) : i)))[a]);
    }
  }
  const auto is_solid_cell = [&](const Cell& cell) {
    return is_solid(Cell::from([&](int a) { return voxels[a][cell[a] + 1]; }));
  };
  auto cuts = cpu::parallel_collect<Cut>(grid.rows(), 64, [&](Range rows, std::vector<Cut>& found) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      for (Cell cell = grid.cell_at(0, row); cell[0] < grid.cells[0]; ++cell[0]) {
        if (is_solid_cell(cell)) continue;
        Neighbours around;
        for (int way = 0; way < direction_count; ++way) around[way] = is_solid_cell(cell + offset_of(way));
        if (std::ranges::count(around, true) == 0) continue;
        for (int way = 0; way < direction_count; ++way) {
          const Cell offset = offset_of(way);
          if (!is_link(way, grid.dimensions)) continue;
          if (dot(offset, offset) == 1 ? around[way] : !around[way] && !can_reach(around, offset)) {
            found.push_back({row, static_cast<std::int32_t>(cell[0]), 0.5F, way});
          }
        }
      }
    }
  });
  return {solid(grid), std::move(cuts)};
}

std::vector<bool> Voxels::contains(std::span<const Point> points) const {
  std::vector<bool> inside;
  for (const Point& point : points) inside.push_back(is_solid(voxel_of(point)));
  return inside;
}

/// From voxel to voxel along the way (Amanatides and Woo 1987).
std::optional<Hit> Voxels::hit(const Point& from, const Point& to) const {
  const Cell last = voxel_of(to);
  Hit entry;
  for (Cell voxel = voxel_of(from); !is_solid(voxel);) {
    if (voxel == last) return {};
    entry.fraction = Box::infinity;
    for (int a = 0; a < space_.dimensions; ++a) {
      if (voxel[a] == last[a]) continue;
      const bool rises = last[a] > voxel[a];
      const double face = space_.lower[a] + static_cast<double>(voxel[a] + (rises ? 1 : 0)) * space_.spacing(a);
      const double fraction = std::clamp((face - from[a]) / (to[a] - from[a]), 0.0, 1.0);
      if (fraction < entry.fraction) entry = {fraction, Point::along(a, rises ? 1 : -1)};
    }
    voxel += Cell(entry.normal);
  }
  return entry;
}

std::vector<std::optional<Hit>> Voxels::hits(std::span<const Point> from, std::span<const Point> to) const {
  std::vector<std::optional<Hit>> found;
  for (std::size_t i = 0; i < from.size(); ++i) found.push_back(hit(from[i], to[i]));
  return found;
}

}  // namespace meanfree
