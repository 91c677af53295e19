#pragma once

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/real.hpp"

namespace meanfree {

/// A box in 1 to 3 dimensions. Entries past those are ignored.
struct Space {
  int dimensions = 3;
  Point lower;
  Point size;
  Cell cells;  ///< Of its fields. Ranks own whole cells, so without fields leave this out: cuts then fall anywhere.
  std::array<bool, 3> periodic{};

  MEANFREE_INLINE double spacing(int axis) const { return size[axis] / static_cast<double>(cells[axis]); }

  /// Coordinates in which cell centres are whole numbers.
  MEANFREE_INLINE double index_of(double position, int axis) const {
    return (position - lower[axis]) / spacing(axis) - 0.5;
  }

  MEANFREE_INLINE Point center(const Cell& cell) const {
    Point position;
    for (int a = 0; a < dimensions; ++a) position[a] = lower[a] + (static_cast<double>(cell[a]) + 0.5) * spacing(a);
    return position;
  }

  /// Whether a point is inside or, but for rounding, on a face.
  bool holds(const Point& point) const {
    bool inside = true;
    for (int a = 0; a < dimensions; ++a)
      inside = inside && std::abs(point[a] - lower[a] - size[a] / 2) <= size[a] / 2 + 1e-6 * norm(used(size));
    return inside;
  }

  /// From the lower corner, and within the box.
  Point in_cells(const Point& point) const {
    return used(Point::from(
        [&](int a) { return std::clamp(index_of(point[a], a) + 0.5, 0.0, static_cast<double>(cells[a])); }));
  }

  /// Brought inside through periodic faces.
  Point wrapped(Point point) const {
    for (int a = 0; a < dimensions; ++a)
      point[a] -= periodic[a] ? size[a] * std::floor((point[a] - lower[a]) / size[a]) : 0;
    return point;
  }

  /// With zero past the dimensions.
  MEANFREE_INLINE Point used(const Point& point) const {
    return Point::from([&](int a) { return a < dimensions ? point[a] : 0; });
  }

  /// The cell that holds a point, or else the nearest.
  MEANFREE_INLINE Cell cell_of(const Point& position) const {
    Cell cell;
    for (int a = 0; a < dimensions; ++a) {
      const double index = (position[a] - lower[a]) / spacing(a);
      cell[a] = index >= static_cast<double>(cells[a]) ? cells[a] - 1 : index > 0 ? static_cast<Index>(index) : 0;
    }
    return cell;
  }
};

}  // namespace meanfree
