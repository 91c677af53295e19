// The raw moments m_abc = sum of c_x^a c_y^b c_z^c f, with exponents up to 2, and the transforms to and from them.
// These go one axis at a time, and the compiler drops the moments that nothing uses.
#pragma once

#include "meanfree/fluid/physics/moments.hpp"

namespace meanfree::fluid {

/// m_abc is at a + 3 b + 9 c.
template <class Real>
using RawMoments = std::array<Real, 27>;

namespace raw {

constexpr int stride(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }
constexpr int exponent(int moment, int axis) { return moment / stride(axis) % 3; }

/// The number of axes whose exponent is not 0.
constexpr int axes_in(int moment) {
  return (exponent(moment, 0) + 1) / 2 + (exponent(moment, 1) + 1) / 2 + (exponent(moment, 2) + 1) / 2;
}

/// D2Q9 has none with z, and D3Q19 none with all three axes.
template <class L>
constexpr bool exists(int moment) {
  return L::size == 9 ? exponent(moment, 2) == 0 : L::size == 27 || axes_in(moment) < 3;
}

/// Its value at rest, at density 1.
constexpr double at_rest(int moment) {
  double value = 1;
  for (int a = 0; a < 3; ++a) value *= exponent(moment, a) == 0 ? 1 : exponent(moment, a) == 1 ? 0 : 1. / 3;
  return value;
}

/// The way back takes each moment halved once for each axis in it, which saves it a quarter of its operations.
constexpr double halving(int moment) { return 1.0 / (1 << axes_in(moment)); }

/// Before the transform, velocities 0, 1 and -1 stand where exponents 0, 1 and 2 will.
constexpr int place_of_population(int q) {
  int place = 0;
  for (int a = 0; a < 3; ++a) place += stride(a) * ((velocity(q, a) + 3) % 3);
  return place;
}

template <int Q>
inline constexpr int place_of = place_of_population(Q);

/// Calls `transform(m0, m1, m2)` on each line of three along each axis.
template <class L, class Real, class Transform>
MEANFREE_INLINE void along_each_axis(RawMoments<Real>& m, const Transform& transform) {
  unroll<0, 27 * L::dimensions>([&](auto turn) {
    constexpr int n = turn % 27;
    constexpr int axis = turn / 27;
    if constexpr (exponent(n, axis) == 0 && exists<L>(n + stride(axis))) {
      transform(m[n], m[n + stride(axis)], m[n + 2 * stride(axis)]);
    }
  });
}

}  // namespace raw

template <class L, class Real>
MEANFREE_INLINE RawMoments<Real> to_raw_moments(const Populations<L, Real>& f) {
  RawMoments<Real> m;
  unroll<0, L::size>([&](auto q) { m[raw::place_of<q>] = f[q]; });
  raw::along_each_axis<L>(m, [](Real& resting, Real& forward, Real& backward) {
    const Real moving = forward + backward;
    resting = resting + moving;
    forward = forward - backward;
    backward = moving;
  });
  return m;
}

/// `m` holds each moment times its `raw::halving`.
template <class L, class Real>
MEANFREE_INLINE Populations<L, Real> from_halved_moments(RawMoments<Real> m) {
  raw::along_each_axis<L>(m, [](Real& zeroth, Real& first, Real& second) {
    const Real forward = second + first;
    zeroth = fma(Real(-2), second, zeroth);
    second = second - first;
    first = forward;
  });
  Populations<L, Real> f;
  unroll<0, L::size>([&](auto q) { f[q] = m[raw::place_of<q>]; });
  return f;
}

/// The viscous part of the momentum flux, over the density: (m_ab - p delta_ab) / density - u_a u_b.
template <class L, class Real>
MEANFREE_INLINE Tensor<L, Real> stress(const RawMoments<Real>& m, const Vector<L, Real>& u, Real inverse_density) {
  Tensor<L, Real> s{};
  for_each_entry<L>([&](auto a, auto b) {
    Real flux = m[raw::stride(a) + raw::stride(b)];
    if constexpr (a == b) flux = fma(Real(-1. / 3), m[0], flux);
    s[a][b] = fma(flux, inverse_density, -(u[a] * u[b]));
  });
  return s;
}

}  // namespace meanfree::fluid
