#pragma once

#include <bit>

#include "meanfree/pairs/frame.hpp"

namespace meanfree::pairs {

/// For forces in float32, a coordinate is in fixed point and wraps around. The difference of two near ones is then
/// good to 3e-8 of the cutoff anywhere in any box, for one more operation than that of floats.
template <class Real>
using Coordinate = std::conditional_t<sizeof(Real) == 4, std::int32_t, double>;

/// A number for each member of a cluster.
template <class T>
struct alignas(16) Members : std::array<T, cluster_size> {};

/// The coordinates of a cluster, by axis.
template <class Real>
using Places = std::array<Members<Coordinate<Real>>, 3>;

template <class T, std::size_t N>
MEANFREE_INLINE std::array<T, N> of_member(const std::array<Members<T>, N>& rows, Index member) {
  std::array<T, N> numbers;
  unroll<0, N>([&](auto n) { numbers[n] = rows[n][member]; });
  return numbers;
}

/// The length that a difference of 1 stands for.
template <class Real>
constexpr double unit_of(const Frame& frame) {
  return sizeof(Real) == 4 ? frame.unit : 1;
}

template <class Real>
MEANFREE_INLINE Coordinate<Real> to_coordinate(double in_units) {
  // The sum has the whole number in its lowest bits.
  if constexpr (sizeof(Real) == 4) return static_cast<std::int32_t>(std::bit_cast<std::int64_t>(in_units + 0x1.8p52));
  return static_cast<Coordinate<Real>>(in_units);
}

MEANFREE_INLINE float difference(std::int32_t a, std::int32_t b) {
  return static_cast<float>(static_cast<std::int32_t>(static_cast<std::uint32_t>(a) - static_cast<std::uint32_t>(b)));
}

MEANFREE_INLINE double difference(double a, double b) { return a - b; }

/// They may hold packs.
template <class Coordinates>
MEANFREE_INLINE auto differences(const Coordinates& own, const Coordinates& other) {
  return std::array{difference(own[0], other[0]), difference(own[1], other[1]), difference(own[2], other[2])};
}

template <class Value>
MEANFREE_INLINE Value squared_length(const std::array<Value, 3>& v) {
  return fma(v[2], v[2], fma(v[1], v[1], v[0] * v[0]));
}

}  // namespace meanfree::pairs
