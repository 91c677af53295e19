#pragma once

#include "meanfree/fluid/physics/relaxation.hpp"

namespace meanfree::fluid {

/// The collision with two relaxation times (Ginzburg et al. 2008). With equal rates it is BGK.
///
/// The even and the odd part of each pair of populations relax, each at its rate omega, towards
///   even = w (excess + (9/2 (c.j)^2 - 3/2 j.j) / density),   odd = 3 w c.j,
/// where j includes half the force F = density a. They then gain (1 - omega / 2) times Guo's (2002) source,
///   even = w (9 (c.j)(c.F) - 3 j.F) / density,               odd = 3 w c.F.
struct Trt {
  template <class L, Terms With, class Real>
  MEANFREE_INLINE static void collide(Populations<L, Real>& f, const Relaxation<Real>& fluid,
                                      const Vector<L, Real>& acceleration) {
    const Real excess = named("excess", excess_density<L>(f));
    Vector<L, Real> j = named("j_x j_y j_z", momentum<L>(f));

    Real even_rate = fluid.rate;
    Real odd_rate = fluid.odd_rate;
    if constexpr (With.eddies) {
      const Vector<L, Real> u = scaled(fluid.inverse_density, j);
      even_rate = rate_with_eddies<L>(stress<L>(to_raw_moments<L>(f), u, fluid.inverse_density), fluid);
      odd_rate = fma(fluid.odd_follows, even_rate - fluid.rate, odd_rate);
    }
    // The gain is folded into the factors, where it costs nothing.
    const Real even_share = fluid.gain * even_rate;
    // Each 3 w is a whole number of 72nds. A rounded 3 w would add momentum in every step, rivalling the viscosity.
    const Real odd_unit = fluid.gain * odd_rate * Real(1. / 72);
    const Real even_source = fma(Real(-0.5), even_share, fluid.gain);
    const Real odd_source = fma(Real(-36), odd_unit, fluid.gain) * fluid.density;

    if constexpr (With.force) j = scaled_sum(Real(0.5) * fluid.density, acceleration, j);
    Real isotropic = even_share * fma(Real(-1.5) * fluid.inverse_density, dot(j, j), excess);
    if constexpr (With.force) isotropic = fma(Real(-3) * even_source, dot(j, acceleration), isotropic);

    f[0] = fma(fluid.gain - even_share, f[0], Real(weight(L::size, 0)) * named("isotropic", isotropic));
    unroll<1, L::size, 2>([&](auto q) {
      constexpr double w = weight(L::size, q);
      const Real cj = named("cj", along<q>(j));
      Real even_slope = (Real(4.5 * w) * even_share * fluid.inverse_density) * cj;
      Real odd = (Real(216 * w) * odd_unit) * cj;
      if constexpr (With.force) {
        even_slope = fma(Real(9 * w) * even_source, along<q>(acceleration), even_slope);
        odd = fma(Real(3 * w) * odd_source, along<q>(acceleration), odd);
      }
      Real even = fma(even_slope, cj, Real(w) * isotropic);
      even = fma(Real(0.5) * (fluid.gain - even_share), f[q] + f[q + 1], even);
      odd = fma(fma(Real(-36), odd_unit, Real(0.5) * fluid.gain), f[q] - f[q + 1], odd);
      f[q] = named("even", even) + named("odd", odd);
      f[q + 1] = even - odd;
    });
  }
};

}  // namespace meanfree::fluid
