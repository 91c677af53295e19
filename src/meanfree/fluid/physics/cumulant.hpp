#pragma once

#include <algorithm>

#include "meanfree/fluid/physics/relaxation.hpp"

namespace meanfree::fluid {

/// The raw moments m_abc = sum of c_x^a c_y^b c_z^c f, with exponents up to 2, are numbered a + 3 b + 9 c.
namespace raw_moment {

constexpr int stride(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }
constexpr int exponent(int moment, int axis) { return moment / stride(axis) % 3; }

/// D2Q9 has none with z, and D3Q19 none with all three axes.
template <class L>
constexpr bool exists(int moment) {
  if (L::size == 9) return exponent(moment, 2) == 0;
  return L::size == 27 || exponent(moment, 0) * exponent(moment, 1) * exponent(moment, 2) == 0;
}

/// Its value at rest, at density 1.
constexpr double at_rest(int moment) {
  double value = 1;
  for (int a = 0; a < 3; ++a) value *= exponent(moment, a) == 0 ? 1 : exponent(moment, a) == 1 ? 0 : 1. / 3;
  return value;
}

/// The axis along which the recursion reaches a moment in the fewest operations.
constexpr int last_axis(int moment) {
  for (const int wanted : {1, 2}) {
    for (int a = 0; a < 3; ++a) {
      if (exponent(moment, a) == wanted) return a;
    }
  }
  return 0;
}

/// Where population q stands once each axis has been transformed from exponents 0, 1, 2 to velocities 0, 1, -1.
constexpr int of_population(int q) {
  int place = 0;
  for (int a = 0; a < 3; ++a) place += stride(a) * ((velocity(q, a) + 3) % 3);
  return place;
}

}  // namespace raw_moment

/// The populations that have this pressure, velocity and stress, and no cumulant of a higher order.
///
/// Such a distribution is Gaussian with the covariance C = s + 1/3, so its moments follow from
///   m(alpha + e_i) = u_i m(alpha) + sum over j of alpha_j C_ij m(alpha - e_j).
/// The recursion runs on their differences from rest.
template <class L, class Real>
MEANFREE_INLINE Populations<L, Real> from_cumulants(Real density, Real excess, const Vector<L, Real>& u,
                                                    const Tensor<L, Real>& s) {
  using namespace raw_moment;
  std::array<Real, 27> whole;
  std::array<Real, 27> m;
  whole[0] = density;
  unroll<1, 27>([&](auto n) {
    if constexpr (exists<L>(n)) {
      constexpr int i = last_axis(n);
      constexpr int alpha = n - stride(i);
      Real sum = u[i] * whole[alpha];
      unroll<0, L::dimensions>([&](auto j) {
        const Real s_ij = s[std::min<int>(i, j)][std::max<int>(i, j)];
        if constexpr (exponent(alpha, j) == 1) sum = fma(s_ij, whole[alpha - stride(j)], sum);
        if constexpr (exponent(alpha, j) == 2) sum = fma(s_ij + s_ij, whole[alpha - stride(j)], sum);
      });
      if constexpr (exponent(alpha, i) == 1 && alpha != stride(i)) sum = fma(Real(1. / 3), m[alpha - stride(i)], sum);
      m[n] = whole[n] = sum;
      if constexpr (at_rest(n) != 0) whole[n] = fma(Real(at_rest(n)), density, sum);
    }
  });
  m[0] = excess;
  unroll<1, 27>([&](auto n) {
    if constexpr (exists<L>(n) && at_rest(n) != 0) m[n] = fma(Real(at_rest(n)), excess, m[n]);
  });

  // Along each axis in turn: f(0) = m0 - m2, and f(+-1) = (m2 +- m1) / 2.
  unroll<0, 27 * L::dimensions>([&](auto turn) {
    constexpr int n = turn % 27;
    constexpr int step = stride(turn / 27);
    if constexpr (exponent(n, turn / 27) == 0 && exists<L>(n + step)) {
      const Real first = m[n + step];
      const Real half_second = Real(0.5) * m[n + 2 * step];
      m[n] = m[n] - m[n + 2 * step];
      m[n + step] = fma(Real(0.5), first, half_second);
      m[n + 2 * step] = fma(Real(-0.5), first, half_second);
    }
  });
  Populations<L, Real> f;
  unroll<0, L::size>([&](auto q) { f[q] = m[std::integral_constant<int, of_population(q)>{}]; });
  return f;
}

/// The cumulant collision (Geier et al. 2015). The shear stress relaxes at the viscous rate. The bulk stress and
/// all higher cumulants relax at rate 1, so they are never computed. A force shifts the distribution.
struct Cumulant {
  template <class L, Terms With, class Real>
  MEANFREE_INLINE static void collide(Populations<L, Real>& f, const Relaxation<Real>& fluid,
                                      const Vector<L, Real>& acceleration) {
    const Real excess = excess_density<L>(f);
    Vector<L, Real> u = scaled(fluid.inverse_density, momentum<L>(f));
    Tensor<L, Real> s = stress<L>(f, excess, u, fluid.inverse_density);

    Real trace = s[0][0];
    unroll<1, L::dimensions>([&](auto a) { trace = trace + s[a][a]; });
    unroll<0, L::dimensions>([&](auto a) { s[a][a] = fma(Real(-1. / L::dimensions), trace, s[a][a]); });

    Real kept = Real(1) - fluid.rate;
    if constexpr (With.eddies) kept = Real(1) - rate_with_eddies<L>(s, fluid);
    unroll<0, L::dimensions * L::dimensions>([&](auto entry) {
      constexpr int a = entry / L::dimensions;
      constexpr int b = entry % L::dimensions;
      if constexpr (a <= b) s[a][b] = kept * s[a][b];
    });

    if constexpr (With.force) unroll<0, L::dimensions>([&](auto a) { u[a] = u[a] + acceleration[a]; });
    f = from_cumulants<L>(fluid.next_density, fluid.gain * excess, u, s);
  }
};

}  // namespace meanfree::fluid
