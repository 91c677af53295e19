#pragma once

#include "meanfree/domain/domain.hpp"

namespace meanfree {

/// The cells of a cell list. They go on without end, and wrap around a table whose size follows the number of
/// particles. So neither empty space nor a particle far outside costs memory or time.
struct CellTable {
  /// Cells in a radius along x, and along y and z. A row of cells is searched as one, so it may be cut finely.
  static constexpr int fine = 4;
  static constexpr int coarse = 2;

  /// Throws an InputError unless the radius is above 0.
  CellTable(const Domain& domain, double radius, Index particles);

  Point origin;
  Point scale;
  Vec<int> bits;  ///< Of the table's size along each axis.

  int key_bits() const { return bits[0] + bits[1] + bits[2]; }
  Index size() const { return Index{1} << key_bits(); }

  /// In cells, and above 0, so that a cast rounds it down.
  MEANFREE_INLINE double coordinate(double position, int axis) const {
    constexpr double farthest = 1 << 29;
    const double offset = (position - origin[axis]) * scale[axis];
    return 2 * farthest + (offset < farthest ? (offset > -farthest ? offset : -farthest) : farthest);
  }

  MEANFREE_INLINE int wrapped(int cell, int axis) const { return cell & ((1 << bits[axis]) - 1); }

  MEANFREE_INLINE Index row_key(int y, int z) const {
    return Index{wrapped(z, 2) << bits[1] | wrapped(y, 1)} << bits[0];
  }

  template <class Vector>
  MEANFREE_INLINE std::uint32_t key(const Vector& position) const {
    Vec<int> cell;
    for (int a = 0; a < static_cast<int>(position.size()); ++a) cell[a] = static_cast<int>(coordinate(position[a], a));
    return static_cast<std::uint32_t>(row_key(cell[1], cell[2]) + wrapped(cell[0], 0));
  }

  /// Calls `visit(keys)` for ranges of keys that cover all within the radius of a position, and none twice.
  template <class Real, int Dimensions, class Visit>
  MEANFREE_INLINE void for_each_row_near(const Vec<Real, Dimensions>& position, const Visit& visit) const {
    Point at;
    for (int a = 0; a < Dimensions; ++a) at[a] = coordinate(position[a], a);
    const auto gap_squared = [&](int cell, int axis) {
      const double gap = axis < Dimensions ? std::abs(cell + 0.5 - at[axis]) - 0.5 : 0;
      return gap > 0 ? gap * gap : 0;
    };
    const int reach_y = Dimensions > 1 ? coarse : 0;
    const int reach_z = Dimensions > 2 ? coarse : 0;
    for (int z = static_cast<int>(at[2]) - reach_z; z <= static_cast<int>(at[2]) + reach_z; ++z) {
      for (int y = static_cast<int>(at[1]) - reach_y; y <= static_cast<int>(at[1]) + reach_y; ++y) {
        const auto left = static_cast<float>(coarse * coarse - gap_squared(z, 2) - gap_squared(y, 1));
        if (left < 0) continue;
        const double half = std::sqrt(left) * (double{fine} / coarse);
        const int first = wrapped(static_cast<int>(at[0] - half), 0);
        const int last = wrapped(static_cast<int>(at[0] + half), 0);
        const Index row = row_key(y, z);
        if (last < first) visit(Range{row + first, row + (Index{1} << bits[0])});
        visit(Range{row + (last < first ? 0 : first), row + last + 1});
      }
    }
  }
};

}  // namespace meanfree
