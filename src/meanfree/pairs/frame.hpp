#pragma once

#include "meanfree/domain/space.hpp"

namespace meanfree::pairs {

/// Pairs are listed between clusters of this many particles.
inline constexpr int cluster_size = 4;

/// How pairs are looked for.
struct Reach {
  double cutoff = 0;
  /// The usual distance between neighbours. It only affects the speed. Default: a third of the cutoff.
  double spacing = 0;
  int dimensions = 3;  ///< With 2, all particles lie at z = 0.

  /// For a tilted box: the vectors that a position's coordinates multiply. Each coordinate must be a true distance from
  /// a face.
  std::array<Point, 3> axes = {Point::along(0), Point::along(1), Point::along(2)};

  /// Pairs are listed this far past the cutoff, and so anew when a particle has moved by half of that.
  double skin() const { return 0.25 * cutoff; }
  double listed() const { return cutoff + skin(); }

  /// From time to time, those that are further than this past the cutoff are set aside.
  double inner_skin() const { return 0.3 * skin(); }

  MEANFREE_INLINE Point cartesian(const Point& position) const {
    return position[0] * axes[0] + position[1] * axes[1] + position[2] * axes[2];
  }
};

/// Orders particles in columns along x, so that those which follow each other lie close together (Páll and Hess 2013).
/// A *key* is a column's number, and then the place along it in small steps. Nothing is kept for each key, so empty
/// space costs nothing.
struct Frame {
  /// Keys that differ only in so many low bits are not told apart in a search.
  static constexpr int coarse_bits = 3;
  static constexpr int most_columns_apart = 6;

  /// Throws an InputError for a space that is too large for the cutoff.
  Frame(const Space& space, const Reach& reach);

  MEANFREE_INLINE Cell cell_of(const Point& cartesian) const {
    return Cell::from([&](int a) {
      const double steps = (cartesian[a] - lower[a]) * per_width[a];
      return steps >= 0 && steps < static_cast<double>(counts[a]) ? static_cast<Index>(steps) : -1;
    });
  }

  MEANFREE_INLINE std::uint64_t key_of(const Cell& cell) const {
    return (cell[2] << y_bits | cell[1]) << x_bits | cell[0];
  }

  MEANFREE_INLINE Cell cell_of(std::uint64_t key) const {
    const auto bits = static_cast<Index>(key);
    return {bits & ((Index{1} << x_bits) - 1), bits >> x_bits & ((Index{1} << y_bits) - 1), bits >> (x_bits + y_bits)};
  }

  std::uint64_t keys() const { return key_of({0, 0, counts[2]}); }

  Reach reach;
  Point lower;
  Point per_width;  ///< One over that of a step along x, and of the columns.
  Cell counts;
  int x_bits;
  int y_bits;
  int stretch_bits;  ///< No cluster spans keys that differ in a higher bit.
  double unit;       ///< Of coordinates in fixed point.

  /// The listed radius reaches so many layers of columns, in a layer so many columns to a side, and along a column so
  /// many steps.
  std::int16_t layers = 0;
  std::array<std::int16_t, most_columns_apart + 1> rows{};
  std::array<std::array<std::int16_t, most_columns_apart + 1>, most_columns_apart + 1> steps{};
};

}  // namespace meanfree::pairs
