#pragma once

#include "meanfree/fluid/physics/raw_moments.hpp"

namespace meanfree::fluid {

/// What a collision needs to know of the fluid.
///
/// Populations are proportional to a reference density that has no physical meaning. A collision takes them at one
/// density and leaves them at another, which `Model::density_at` gives the reason for.
template <class Real>
struct Relaxation {
  Real density;
  Real inverse_density;
  Real next_density;
  Real gain;         ///< next_density / density
  Real time;         ///< tau = 3 viscosity + 1/2
  Real rate;         ///< 1 / tau, for the shear stress
  Real odd_rate;     ///< For the odd moments, where a collision relaxes them apart.
  Real odd_follows;  ///< 1 if an eddy viscosity changes the odd rate as it does the even one, else 0.
  Real eddy_factor;  ///< 18 times Smagorinsky's constant squared

  template <class To>
  MEANFREE_INLINE Relaxation<To> as() const {
    return {To(density), To(inverse_density), To(next_density), To(gain),       To(time),
            To(rate),    To(odd_rate),        To(odd_follows),  To(eddy_factor)};
  }
};

/// The terms that a collision includes. Those left out cost nothing.
struct Terms {
  bool force = false;
  bool eddies = false;
};

/// The relaxation rate with Smagorinsky's eddy viscosity C^2 |S|, from the stress in the cell (Hou et al. 1996):
/// tau' = (tau + sqrt(tau^2 + 18 C^2 sqrt(2 s_ab s_ab))) / 2.
template <class L, class Real>
MEANFREE_INLINE Real rate_with_eddies(const Tensor<L, Real>& s, const Relaxation<Real>& fluid) {
  Real diagonal = s[0][0] * s[0][0];
  Real mixed = s[0][1] * s[0][1];
  diagonal = fma(s[1][1], s[1][1], diagonal);
  if constexpr (L::dimensions == 3) {
    diagonal = fma(s[2][2], s[2][2], diagonal);
    mixed = fma(s[0][2], s[0][2], fma(s[1][2], s[1][2], mixed));
  }
  const Real size = sqrt(fma(Real(4), mixed, diagonal + diagonal));
  return Real(2) / (fluid.time + sqrt(fma(fluid.eddy_factor, size, fluid.time * fluid.time)));
}

}  // namespace meanfree::fluid
