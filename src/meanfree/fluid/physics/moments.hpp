// Moments of the populations. The model is the incompressible one of He and Luo (1997): the momentum is the
// reference density times the velocity, and the excess density only carries the pressure, p = excess / 3.
#pragma once

#include "meanfree/fluid/physics/lattice.hpp"

namespace meanfree::fluid {

template <class L, class Real>
MEANFREE_INLINE Real excess_density(const Populations<L, Real>& f) {
  // Two sums, so that their additions overlap.
  std::array<Real, 2> sums = {f[0] + (f[1] + f[2]), f[3] + f[4]};
  unroll<2, L::pairs>([&](auto p) { sums[p % 2] = sums[p % 2] + (f[2 * p + 1] + f[2 * p + 2]); });
  return sums[0] + sums[1];
}

template <int Axis>
struct PairSign {
  constexpr int operator()(int pair) const { return velocity(2 * pair + 1, Axis); }
};

template <int Q>
struct AxisSign {
  constexpr int operator()(int axis) const { return velocity(Q, axis); }
};

/// j_a = sum of c_a f
template <class L, class Real>
MEANFREE_INLINE Vector<L, Real> momentum(const Populations<L, Real>& f) {
  Vector<L, Real> j;
  unroll<0, L::dimensions>(
      [&](auto a) { j[a] = signed_sum<L::pairs, PairSign<a>>([&](int p) { return f[2 * p + 1] - f[2 * p + 2]; }); });
  return j;
}

/// c_q . v
template <int Q, class Real, std::size_t Dimensions>
MEANFREE_INLINE Real along(const std::array<Real, Dimensions>& v) {
  return signed_sum<Dimensions, AxisSign<Q>>([&](int a) { return v[a]; });
}

template <class Real, std::size_t Dimensions>
MEANFREE_INLINE Real dot(const std::array<Real, Dimensions>& a, const std::array<Real, Dimensions>& b) {
  Real sum = a[0] * b[0];
  unroll<1, Dimensions>([&](auto i) { sum = fma(a[i], b[i], sum); });
  return sum;
}

/// s v
template <class Real, std::size_t Dimensions>
MEANFREE_INLINE std::array<Real, Dimensions> scaled(Real s, std::array<Real, Dimensions> v) {
  unroll<0, Dimensions>([&](auto a) { v[a] = s * v[a]; });
  return v;
}

/// s v + w
template <class Real, std::size_t Dimensions>
MEANFREE_INLINE std::array<Real, Dimensions> scaled_sum(Real s, const std::array<Real, Dimensions>& v,
                                                        std::array<Real, Dimensions> w) {
  unroll<0, Dimensions>([&](auto a) { w[a] = fma(s, v[a], w[a]); });
  return w;
}

}  // namespace meanfree::fluid
