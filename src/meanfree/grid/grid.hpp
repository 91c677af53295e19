#pragma once

#include <array>
#include <optional>

#include "meanfree/domain/space.hpp"

namespace meanfree {

/// Faces are numbered x_min, x_max, y_min, y_max, z_min, z_max.
constexpr int face_of(int axis, bool upper) { return 2 * axis + (upper ? 1 : 0); }
constexpr int axis_of(int face) { return face / 2; }
constexpr int outward_sign(int face) { return face % 2 == 0 ? -1 : 1; }
constexpr Cell outward_of(int face) { return Cell::along(axis_of(face), outward_sign(face)); }

/// A box of cubic cells. In two dimensions it is one cell deep, with the centres on z = 0.
/// A row is a line of cells along x. A rank numbers the rows that it holds, with y running fastest.
struct Grid {
  int dimensions = 3;
  Cell cells;
  Point lower;
  double spacing = 1;
  std::array<bool, 3> periodic{};

  /// Along y and z, the rank holds all rows but `skipped` many, from `first` on and around periodic faces.
  Cell first;
  Cell skipped;

  Cell held() const { return cells - skipped; }
  Index rows() const { return held()[1] * held()[2]; }

  /// A cell of the grid, counted from the first that is held.
  Cell local(const Cell& cell) const {
    return Cell::from([&](int a) { return cell[a] - first[a] + (cell[a] < first[a] ? cells[a] : 0); });
  }

  /// For a cell that may lie outside the grid.
  bool holds_row(const Cell& cell) const {
    const Cell start{0, cell[1], cell[2]};
    return contains(start) && meanfree::contains(box_up_to(held()), local(start));
  }

  Index row_of(const Cell& cell) const { return local(cell)[1] + local(cell)[2] * held()[1]; }

  Cell cell_at(Index x, Index row) const {
    const Cell cell = first + Cell{x, row % held()[1], row / held()[1]};
    return Cell::from([&](int a) { return cell[a] - (a > 0 && cell[a] >= cells[a] ? cells[a] : 0); });
  }

  /// Calls `visit(box)` for the up to four boxes of held cells.
  template <class Visit>
  void for_each_held_box(const Visit& visit) const {
    for_each_row({Range{0, 1}, Range{0, 2}, Range{0, 2}}, [&](const Cell& wraps) {
      const Cell start = Cell::from([&](int a) { return first[a] - wraps[a] * cells[a]; });
      if (const CellBox box = clipped(moved(box_up_to(held()), start), all()); !is_empty(box)) visit(box);
    });
  }

  /// These four are of the whole grid.
  Cell cell_at(Index number) const {
    return {number % cells[0], number / cells[0] % cells[1], number / cells[0] / cells[1]};
  }
  Index count() const { return volume(all()); }
  Index number_of(const Cell& cell) const { return place_in(all(), cell); }
  CellBox all() const { return box_up_to(cells); }

  /// The cells that touch a face.
  CellBox layer_at(int face) const {
    CellBox layer = all();
    const Index index = outward_sign(face) < 0 ? 0 : cells[axis_of(face)] - 1;
    layer[axis_of(face)] = {index, index + 1};
    return layer;
  }

  /// Volume, or area in two dimensions.
  double cell_volume() const { return std::pow(spacing, dimensions); }
  /// With three dimensions, as points here have.
  Space space() const { return {3, lower, spacing * Point(cells), cells, periodic}; }

  /// With the grid's own dimensions, as the case gives it.
  Space given_space() const { return {dimensions, lower, spacing * Point(cells), cells, periodic}; }

  Box box() const { return {lower, lower + spacing * Point(cells)}; }

  /// Positions to and from coordinates in which cell centres are whole numbers.
  Point position(const Point& index) const { return lower + spacing * (index + Point::all(0.5)); }
  Point center(const Cell& cell) const { return position(Point(cell)); }
  Point index_of(const Point& position) const { return (position - lower) / spacing - Point::all(0.5); }

  Cell nearest(const Point& position) const {
    const Point index = index_of(position);
    return Cell::from([&](int a) { return std::clamp<Index>(std::llround(index[a]), 0, cells[a] - 1); });
  }

  bool contains(const Cell& cell) const {
    return cell[0] >= 0 && cell[1] >= 0 && cell[2] >= 0 && cell[0] < cells[0] && cell[1] < cells[1] &&
           cell[2] < cells[2];
  }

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

}  // namespace meanfree
