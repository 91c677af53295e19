#pragma once

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/real.hpp"

namespace meanfree::sph {

/// Wendland's C2 kernel times a particle's volume. With q = r / h and t = 1 - q / 2,
///   W ∝ t⁴ (1 + 2 q),    ∇W = -F r,    F ∝ t³.
/// Both are scaled so that on the starting lattice they give constants and slopes exactly.
struct Kernel {
  Kernel(double smoothing_length, const Point& spacings, int dimensions)
      : per_reach(static_cast<float>(0.5 / smoothing_length)) {
    const Index reach = std::llround(2 * smoothing_length / std::ranges::min(spacings)) + 1;
    double sum = 0;
    double slope = 0;
    for_each_cell(grown(box_of({}), {reach, reach, dimensions == 3 ? reach : 0}), [&](const Cell& cell) {
      const Point apart = Point::from([&](int a) { return spacings[a] * static_cast<double>(cell[a]); });
      if (norm(apart) >= 2 * smoothing_length) return;
      sum += weight(dot(apart, apart));
      slope += steepness(dot(apart, apart)) * dot(apart, apart) / dimensions;
    });
    height = static_cast<float>(1 / sum);
    gradient = static_cast<float>(1 / slope);
  }

  /// W
  template <class Value>
  MEANFREE_INLINE Value weight(Value distance_squared) const {
    const Value t = rest(distance_squared);
    return (t * t) * (t * t) * fma(t, Value(-4 * height), Value(5 * height));
  }

  /// F
  template <class Value>
  MEANFREE_INLINE Value steepness(Value distance_squared) const {
    const Value t = rest(distance_squared);
    return (t * t) * (t * Value(gradient));
  }

  template <class Value>
  MEANFREE_INLINE Value rest(Value distance_squared) const {
    return fma(sqrt(distance_squared), Value(-per_reach), Value(1));
  }

  float per_reach;
  float height = 1;
  float gradient = 1;
};

}  // namespace meanfree::sph
