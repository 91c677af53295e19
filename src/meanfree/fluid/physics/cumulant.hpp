#pragma once

#include <algorithm>

#include "meanfree/fluid/physics/relaxation.hpp"

namespace meanfree::fluid {

/// The axis along which the recursion below reaches a moment in the fewest operations.
constexpr int last_axis(int moment) {
  for (const int wanted : {1, 2}) {
    for (int a = 0; a < 3; ++a) {
      if (raw::exponent(moment, a) == wanted) return a;
    }
  }
  return 0;
}

/// The populations that have this pressure, velocity and stress, and no cumulant of a higher order.
///
/// Such a distribution is Gaussian with the covariance C = s + 1/3, so its moments follow from
///   m(alpha + e_i) = u_i m(alpha) + sum over j of alpha_j C_ij m(alpha - e_j).
/// The recursion runs on their differences from rest, halved as the transform wants them.
template <class L, class Real>
MEANFREE_INLINE Populations<L, Real> from_cumulants(Real density, Real excess, const Vector<L, Real>& u,
                                                    const Tensor<L, Real>& s) {
  using namespace raw;
  RawMoments<Real> whole;
  RawMoments<Real> m;
  whole[0] = density;
  unroll<1, 27>([&](auto moment) {
    constexpr int n = moment;
    if constexpr (exists<L>(n)) {
      constexpr int i = last_axis(n);
      constexpr int alpha = n - stride(i);
      Real sum = (Real(halving(n) / halving(alpha)) * u[i]) * whole[alpha];
      unroll<0, L::dimensions>([&](auto j) {
        if constexpr (exponent(alpha, j) > 0) {
          constexpr double factor = exponent(alpha, j) * halving(n) / halving(alpha - stride(j));
          sum = fma(Real(factor) * s[std::min<int>(i, j)][std::max<int>(i, j)], whole[alpha - stride(j)], sum);
        }
      });
      if constexpr (exponent(alpha, i) == 1 && alpha != stride(i)) sum = fma(Real(0.5 / 3), m[alpha - stride(i)], sum);
      m[n] = whole[n] = sum;
      if constexpr (at_rest(n) != 0) whole[n] = fma(Real(at_rest(n) * halving(n)), density, sum);
    }
  });
  m[0] = excess;
  unroll<1, 27>([&](auto n) {
    if constexpr (exists<L>(n) && at_rest(n) != 0) m[n] = fma(Real(at_rest(n) * halving(n)), excess, m[n]);
  });
  return from_halved_moments<L>(m);
}

/// The cumulant collision (Geier et al. 2015). The shear stress relaxes at the viscous rate. The bulk stress and
/// all higher cumulants relax at rate 1, so they are never computed. A force shifts the distribution.
struct Cumulant {
  template <class L, Terms With, class Real>
  MEANFREE_INLINE static void collide(Populations<L, Real>& f, const Relaxation<Real>& fluid,
                                      const Vector<L, Real>& acceleration) {
    const RawMoments<Real> m = named("moment", to_raw_moments<L>(f));
    Vector<L, Real> u;
    unroll<0, L::dimensions>([&](auto a) { u[a] = fluid.inverse_density * m[raw::stride(a)]; });
    Tensor<L, Real> s = stress<L>(m, named("u_x u_y u_z", u), fluid.inverse_density);

    Real trace = s[0][0];
    unroll<1, L::dimensions>([&](auto a) { trace = trace + s[a][a]; });
    unroll<0, L::dimensions>([&](auto a) { s[a][a] = fma(Real(-1. / L::dimensions), trace, s[a][a]); });

    Real kept = Real(1) - fluid.rate;
    if constexpr (With.eddies) kept = Real(1) - rate_with_eddies<L>(s, fluid);
    for_each_entry<L>([&](auto a, auto b) { s[a][b] = named("stress", kept * s[a][b]); });

    if constexpr (With.force) unroll<0, L::dimensions>([&](auto a) { u[a] = u[a] + acceleration[a]; });
    f = from_cumulants<L>(fluid.next_density, fluid.gain * m[0], u, s);
  }
};

}  // namespace meanfree::fluid
