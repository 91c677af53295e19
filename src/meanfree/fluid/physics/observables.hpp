// What outputs read from a cell, and what a cell starts from.
#pragma once

#include "meanfree/fluid/physics/cumulant.hpp"

namespace meanfree::fluid {

/// The excess density over the reference one, then the velocity.
template <class Real>
using Observed = std::array<Real, 4>;

/// From the populations that a collision left. It has added the whole force, and the velocity includes half of it.
template <class L, class Real>
MEANFREE_INLINE Observed<Real> observe(const Populations<L, Real>& f, Real inverse_density,
                                       const Vector<L, Real>& acceleration) {
  const Vector<L, Real> u = scaled_sum(Real(-0.5), acceleration, scaled(inverse_density, momentum<L>(f)));
  Observed<Real> state = {inverse_density * excess_density<L>(f), Real(0), Real(0), Real(0)};
  unroll<0, L::dimensions>([&](auto a) { state[1 + a] = u[a]; });
  return state;
}

/// The sums of those four and of the speed squared, and then the largest speed squared.
template <class Real>
using SurveySums = std::array<Real, 6>;

template <class Real>
MEANFREE_INLINE void add_to_survey(SurveySums<Real>& sums, const Observed<Real>& state) {
  const std::array<Real, 3> u = {state[1], state[2], state[3]};
  unroll<0, 4>([&](auto i) { sums[i] = sums[i] + state[i]; });
  sums[4] = sums[4] + dot(u, u);
  sums[5] = max(sums[5], dot(u, u));
}

/// What is observed, and then the stress.
inline constexpr int cumulant_count = 10;

/// Where entry [a][b] of the stress, with a <= b, stands among those.
constexpr int stress_entry(int a, int b) { return 4 + a + b * (b + 1) / 2; }

/// The populations that have the cumulants `cumulant(i)`.
template <class L, class Real, class CumulantAt>
MEANFREE_INLINE Populations<L, Real> populations_with(Real density, const CumulantAt& cumulant) {
  Vector<L, Real> u;
  Tensor<L, Real> s;
  unroll<0, L::dimensions>([&](auto a) { u[a] = cumulant(1 + a); });
  for_each_entry<L>([&](auto a, auto b) { s[a][b] = cumulant(stress_entry(a, b)); });
  return from_cumulants<L>(density, density * cumulant(0), u, s);
}

}  // namespace meanfree::fluid
