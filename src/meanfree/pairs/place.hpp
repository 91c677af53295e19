#pragma once

#include "meanfree/pairs/frame.hpp"

namespace meanfree::pairs {

/// For forces in float32, a coordinate is in fixed point and wraps around. The difference of two near ones is then
/// good to 3e-8 of the cutoff anywhere in any box, for one more operation than that of floats.
template <class Real>
using Coordinate = std::conditional_t<sizeof(Real) == 4, std::int32_t, double>;

/// Three coordinates and a kind.
template <class Real>
using Place = std::array<Coordinate<Real>, 4>;

/// The length that a difference of 1 stands for.
template <class Real>
constexpr double unit_of(const Frame& frame) {
  return sizeof(Real) == 4 ? frame.unit : 1;
}

template <class Real>
MEANFREE_INLINE Coordinate<Real> to_coordinate(double in_units) {
  if constexpr (sizeof(Real) == 4)
    return static_cast<std::int32_t>(static_cast<std::int64_t>(std::abs(in_units) < 9e18 ? in_units : 0));
  return static_cast<Coordinate<Real>>(in_units);
}

MEANFREE_INLINE float difference(std::int32_t a, std::int32_t b) {
  return static_cast<float>(static_cast<std::int32_t>(static_cast<std::uint32_t>(a) - static_cast<std::uint32_t>(b)));
}

MEANFREE_INLINE double difference(double a, double b) { return a - b; }

/// `own` may hold packs.
template <class Own, class Other>
MEANFREE_INLINE auto differences(const Own& own, const Other& other) {
  return std::array{difference(own[0], other[0]), difference(own[1], other[1]), difference(own[2], other[2])};
}

template <class Value>
MEANFREE_INLINE Value squared_length(const std::array<Value, 3>& v) {
  return fma(v[2], v[2], fma(v[1], v[1], v[0] * v[0]));
}

}  // namespace meanfree::pairs
