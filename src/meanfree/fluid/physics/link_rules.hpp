// What comes back along a link that ends on a wall or a moving face. `out` is the population that left along it.
#pragma once

#include "meanfree/fluid/physics/relaxation.hpp"

namespace meanfree::fluid {

/// Bounce-back from a wall anywhere along the link, by linear interpolation:
///   in = out + back (f_back - out) + behind (f_behind - out).
/// f_back left the cell the other way at the same time as `out`. f_behind arrives from the cell behind, with `in`.
struct Interpolation {
  float back = 0;
  float behind = 0;

  /// Bouzidi, Firdaouss and Lallemand (2001). Its weights are never negative, so it is stable at any viscosity.
  static constexpr Interpolation upwind(float fraction) {
    return fraction < 0.5F ? Interpolation{0, 1 - 2 * fraction} : Interpolation{1 - 0.5F / fraction, 0};
  }

  /// Ginzburg, Verhaeghe and d'Humieres (2008). With TRT, the wall's place does not depend on the viscosity.
  static constexpr Interpolation central(float fraction) {
    const float weight = (1 - 2 * fraction) / (1 + 2 * fraction);
    return {-weight, weight};
  }

  /// Of the push of a wall that slides, so that a flow with the wall's velocity is left as it is.
  constexpr double push_share() const { return 1 - double{back}; }
};

/// What a link to a wall keeps from one step to the next.
template <class Real>
struct LinkState {
  Real out;
  Real carried;
};

template <class Real>
MEANFREE_INLINE LinkState<Real> leave_for_wall(Real back_weight, Real out, Real back) {
  return {out, fma(back_weight, back - out, out)};
}

template <class Real>
MEANFREE_INLINE Real return_from_wall(Real behind_weight, const LinkState<Real>& state, Real behind) {
  return fma(behind_weight, behind - state.out, state.carried);
}

/// At a face that moves with velocity u, in = out + push * density * c.u (Ladd 1994).
constexpr double moving_face_push(int size, int q) { return -6 * weight(size, q); }

/// `push` is that factor times c.u.
template <class Real>
MEANFREE_INLINE Real return_from_face(Real out, Real push, const Relaxation<Real>& fluid) {
  return fma(fluid.density, push, out);
}

/// A body's surface that slides adds its push to what a link carries. Starting with half of it leaves the mode at rest
/// that changes sign at every step.
template <class Real, class Bool>
MEANFREE_INLINE LinkState<Real> slide(const LinkState<Real>& state, Real push, Bool is_first_step,
                                      const Relaxation<Real>& fluid) {
  return {state.out, return_from_face(state.carried, select(is_first_step, Real(0.5) * push, push), fluid)};
}

/// The link to an opening returns `in` as if that had left, so that it counts as no gain of mass from a wall.
template <class Real>
MEANFREE_INLINE LinkState<Real> open_to(Real in) {
  return {in, in};
}

/// Where fluid leaves through a moving face, plain bounce-back feeds a mode that changes sign at every step. Blending
/// in what left a step earlier damps it, and alters neither a steady flow nor the mass.
template <class Real, class Bool>
MEANFREE_INLINE Real return_through_face(Real out, Real push, Real& earlier, Bool is_first_step,
                                         const Relaxation<Real>& fluid) {
  const Real now = out * fluid.inverse_density;
  const Real change = Real(0.25) * (select(is_first_step, now, earlier) - now);
  earlier = now;
  return return_from_face(out, push + change, fluid);
}

}  // namespace meanfree::fluid
