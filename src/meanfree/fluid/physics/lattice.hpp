// The velocity sets, in lattice units: a cell and a step are 1, and the speed of sound squared is 1/3.
#pragma once

#include <array>

#include "meanfree/base/real.hpp"

namespace meanfree::fluid {

inline constexpr int most_velocities = 27;
inline constexpr double sound_speed = 0.57735026918962576;

/// Component `axis` of velocity q. D2Q9 has the first 9 and D3Q19 the first 19. Opposites follow each other.
constexpr int velocity(int q, int axis) {
  constexpr int forward[][3] = {{0, 0, 0},  {1, 0, 0}, {0, 1, 0},  {1, 1, 0}, {1, -1, 0}, {0, 0, 1},  {1, 0, 1},
                                {1, 0, -1}, {0, 1, 1}, {0, 1, -1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};
  return (q % 2 == 1 ? 1 : -1) * forward[(q + 1) / 2][axis];
}

constexpr int opposite(int q) { return q == 0 ? 0 : q % 2 == 1 ? q + 1 : q - 1; }

/// The weight of velocity q in the set of `size`.
constexpr double weight(int size, int q) {
  constexpr double by_speed[][4] = {
      {4. / 9, 1. / 9, 1. / 36}, {1. / 3, 1. / 18, 1. / 36}, {8. / 27, 2. / 27, 1. / 54, 1. / 216}};
  int speed_squared = 0;
  for (int a = 0; a < 3; ++a) speed_squared += velocity(q, a) * velocity(q, a);
  return by_speed[size == 9 ? 0 : size == 19 ? 1 : 2][speed_squared];
}

template <int Dimensions, int Size>
struct Lattice {
  static constexpr int dimensions = Dimensions;
  static constexpr int size = Size;
  static constexpr int pairs = Size / 2;
};

using D2Q9 = Lattice<2, 9>;
using D3Q19 = Lattice<3, 19>;
using D3Q27 = Lattice<3, 27>;

/// A cell's populations, each less its value in fluid at rest. That keeps few bits accurate in slow flows.
template <class L, class Real>
using Populations = std::array<Real, L::size>;

template <class L, class Real>
using Vector = std::array<Real, L::dimensions>;

/// A symmetric tensor, of which the entries [a][b] with a <= b are set.
template <class L, class Real>
using Tensor = std::array<Vector<L, Real>, L::dimensions>;

/// Calls `body(a, b)` for those entries.
template <class L, class Body>
MEANFREE_INLINE void for_each_entry(const Body& body) {
  unroll<0, L::dimensions>([&](auto b) { unroll<0, decltype(b)::value + 1>([&](auto a) { body(a, b); }); });
}

}  // namespace meanfree::fluid
