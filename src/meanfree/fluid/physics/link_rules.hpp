// What comes back along a link that ends on a wall or a face. `out` is the population that left along it.
#pragma once

#include "meanfree/fluid/physics/moments.hpp"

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

/// Where fluid leaves through such a face, plain bounce-back feeds a mode that changes sign at every step. Blending
/// in what left a step earlier damps it, and alters neither a steady flow nor the mass.
template <class Real>
MEANFREE_INLINE Real damp_alternation(Real out, Real& earlier) {
  const Real change = Real(0.25) * (earlier - out);
  earlier = out;
  return change;
}

/// Fluid that enters through an outlet at its static pressure brings energy with it, and so feeds its own growth.
/// Past the speed `allowed`, it pays for that as if it came from rest. This is the excess density of that pressure.
template <class Real>
MEANFREE_INLINE Real backflow_pressure(Real outflow, Real allowed) {
  const Real inflow = max(-outflow, allowed);
  return Real(-1.5) * fma(inflow, inflow, -(allowed * allowed));
}

/// Nor does it bring momentum along the face. This share of the cell's, taken from the cell beyond, cancels that.
template <class Real>
MEANFREE_INLINE Real backflow_drag(Real outflow, Real allowed) {
  return Real(6) * max(-outflow - allowed, Real(0));
}

/// An outlet lets a sound wave pass if its pressure follows the wave's own, p = density * sound speed * u.
/// This is that excess density over the reference one, for the part of the outward velocity that differs from its
/// recent mean. `memory` is the share of the difference that the mean takes up in a step.
template <class Real>
MEANFREE_INLINE Real outgoing_wave(Real outflow, Real& mean, Real memory) {
  const Real wave = outflow - mean;
  mean = fma(memory, wave, mean);
  return Real(1 / sound_speed) * wave;
}

/// The cell beyond an outlet sends what the last cell sends, at the density that makes `target` the mean of the
/// two (Guo, Zheng and Shi 2002). A developed flow leaves undisturbed.
template <class L, class Real>
MEANFREE_INLINE void extend_beyond_outlet(Populations<L, Real>& f, Real target, Real drag, int axis) {
  const Real shortfall = target - excess_density<L>(f);
  Vector<L, Real> slowing = scaled(-drag, momentum<L>(f));
  slowing[axis] = Real(0);
  unroll<1, L::size>(
      [&](auto q) { f[q] = fma(Real(2 * weight(L::size, q)), fma(Real(1.5), along<q>(slowing), shortfall), f[q]); });
}

}  // namespace meanfree::fluid
