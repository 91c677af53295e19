#pragma once

#include <array>
#include <optional>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// The cells whose indices lie in three ranges.
using CellBox = std::array<Range, 3>;

constexpr Index volume(const CellBox& box) { return box[0].size() * box[1].size() * box[2].size(); }

constexpr CellBox box_of(const Cell& cell) {
  return {Range{cell[0], cell[0] + 1}, Range{cell[1], cell[1] + 1}, Range{cell[2], cell[2] + 1}};
}

/// Faces are numbered x_min, x_max, y_min, y_max, z_min, z_max.
constexpr int face_of(int axis, bool upper) { return 2 * axis + (upper ? 1 : 0); }
constexpr int axis_of(int face) { return face / 2; }
constexpr int outward_sign(int face) { return face % 2 == 0 ? -1 : 1; }
constexpr Cell outward_of(int face) { return Cell::along(axis_of(face), outward_sign(face)); }

/// A box of cubic cells. In two dimensions it is one cell deep, with the centres on z = 0.
/// A row is a line of cells along x. Rows are numbered y + z * cells[1].
struct Grid {
  int dimensions = 3;
  Cell cells;
  Point lower;
  double spacing = 1;
  std::array<bool, 3> periodic{};

  Index rows() const { return cells[1] * cells[2]; }
  Index count() const { return cells[0] * rows(); }
  Index row_of(const Cell& cell) const { return cell[1] + cell[2] * cells[1]; }
  Cell cell_at(Index x, Index row) const { return {x, row % cells[1], row / cells[1]}; }
  Index number_of(const Cell& cell) const { return cell[0] + row_of(cell) * cells[0]; }
  Cell cell_at(Index number) const { return cell_at(number % cells[0], number / cells[0]); }
  CellBox all() const { return {Range{0, cells[0]}, Range{0, cells[1]}, Range{0, cells[2]}}; }

  /// The cells that touch a face.
  CellBox layer_at(int face) const {
    CellBox layer = all();
    const Index index = outward_sign(face) < 0 ? 0 : cells[axis_of(face)] - 1;
    layer[axis_of(face)] = {index, index + 1};
    return layer;
  }

  /// Volume, or area in two dimensions.
  double cell_volume() const { return std::pow(spacing, dimensions); }
  Box box() const { return {lower, lower + spacing * Point(cells)}; }

  /// Positions to and from coordinates in which cell centres are whole numbers.
  Point position(const Point& index) const { return lower + spacing * (index + Point::all(0.5)); }
  Point center(const Cell& cell) const { return position(Point(cell)); }
  Point index_of(const Point& position) const { return (position - lower) / spacing - Point::all(0.5); }

  bool contains(const Cell& cell) const {
    return cell[0] >= 0 && cell[1] >= 0 && cell[2] >= 0 && cell[0] < cells[0] && cell[1] < cells[1] &&
           cell[2] < cells[2];
  }

  /// Whether a point is in the domain or, but for rounding, on its faces.
  bool holds(const Point& point) const { return box().grown(1e-6 * norm(box().size())).overlaps({point, point}); }

  /// The cell that `cell` stands for through periodic faces, if there is one.
  std::optional<Cell> wrapped(Cell cell) const {
    if (contains(cell)) return cell;
    for (int a = 0; a < 3; ++a) {
      if (periodic[a]) cell[a] = modulo(cell[a], cells[a]);
    }
    return contains(cell) ? std::optional(cell) : std::nullopt;
  }

  /// The cells whose centres lie in `region`.
  CellBox cells_in(const Box& region) const {
    const Point from = index_of(region.lower);
    const Point to = index_of(region.upper);
    CellBox box;
    for (int a = 0; a < 3; ++a) {
      const auto clamped = [&](double i) {
        return static_cast<Index>(std::clamp(i, 0.0, static_cast<double>(cells[a])));
      };
      box[a] = {clamped(std::ceil(from[a])), clamped(std::floor(to[a]) + 1)};
    }
    return box;
  }
};

/// Calls `visit(cell)` for the cells of `box`, with x running fastest.
template <class Visit>
void for_each_cell(const CellBox& box, const Visit& visit) {
  for (Index z = box[2].begin; z < box[2].end; ++z) {
    for (Index y = box[1].begin; y < box[1].end; ++y) {
      for (Index x = box[0].begin; x < box[0].end; ++x) visit(Cell{x, y, z});
    }
  }
}

/// The place of `cell` in the order of `for_each_cell`.
constexpr Index place_in(const CellBox& box, const Cell& cell) {
  return cell[0] - box[0].begin + box[0].size() * (cell[1] - box[1].begin + box[1].size() * (cell[2] - box[2].begin));
}

}  // namespace meanfree
