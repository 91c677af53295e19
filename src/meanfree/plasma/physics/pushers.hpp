// The relativistic Lorentz force over one step. Momentum is u = γv/c. `e` and `b` are q E dt / (2 m c) and
// q B dt / (2 m), at the particle and half-way through the step. A step with -dt undoes one with dt.
#pragma once

#include <array>
#include <cstdint>

#include "meanfree/base/real.hpp"

namespace meanfree::plasma {

template <class Real>
using Triple = std::array<Real, 3>;

enum class Pusher : std::uint8_t { boris, vay };

/// a·b + c
template <class Real>
MEANFREE_INLINE Real dot_plus(const Triple<Real>& a, const Triple<Real>& b, Real c) {
  return fma(a[2], b[2], fma(a[1], b[1], fma(a[0], b[0], c)));
}

/// a×b + c
template <class Real>
MEANFREE_INLINE Triple<Real> cross_plus(const Triple<Real>& a, const Triple<Real>& b, const Triple<Real>& c) {
  return {fma(a[1], b[2], fma(-a[2], b[1], c[0])), fma(a[2], b[0], fma(-a[0], b[2], c[1])),
          fma(a[0], b[1], fma(-a[1], b[0], c[2]))};
}

template <class Real>
MEANFREE_INLINE Triple<Real> scaled(Real factor, const Triple<Real>& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

template <class Real>
MEANFREE_INLINE Triple<Real> added(const Triple<Real>& a, const Triple<Real>& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

template <class Real>
MEANFREE_INLINE Real lorentz_factor(const Triple<Real>& u) {
  return sqrt(dot_plus(u, u, Real(1)));
}

/// γ - 1, in a form that keeps its digits for slow particles.
template <class Real>
MEANFREE_INLINE Real kinetic_part(const Triple<Real>& u) {
  return dot_plus(u, u, Real(0)) / (lorentz_factor(u) + Real(1));
}

/// Half the electric kick, a rotation, and the other half (Boris 1970).
template <class Real>
MEANFREE_INLINE Triple<Real> boris(const Triple<Real>& u, const Triple<Real>& e, const Triple<Real>& b) {
  const Triple<Real> before = added(u, e);
  const Triple<Real> t = scaled(Real(1) / lorentz_factor(before), b);
  const Triple<Real> s = scaled(Real(2) / dot_plus(t, t, Real(1)), t);
  return added(cross_plus(cross_plus(before, t, before), s, before), e);
}

/// With the mean of the old and new velocities in the magnetic force, so that it can cancel the electric one exactly
/// (Vay 2008, equations 9 to 12).
template <class Real>
MEANFREE_INLINE Triple<Real> vay(const Triple<Real>& u, const Triple<Real>& e, const Triple<Real>& b) {
  const Real zero(0);
  const Real one(1);
  const Triple<Real> velocity = scaled(one / lorentz_factor(u), u);
  const Triple<Real> explicit_part = added(u, cross_plus(velocity, b, added(e, e)));
  const Real b_squared = dot_plus(b, b, zero);
  const Real along = dot_plus(explicit_part, b, zero);
  const Real half_sigma = Real(0.5) * (dot_plus(explicit_part, explicit_part, one) - b_squared);
  const Real product = fma(along, along, b_squared);
  const Real root = sqrt(fma(half_sigma, half_sigma, product));
  // Two forms of one number, each for where the other would cancel.
  const Real gamma_squared = select(half_sigma < zero, product / (root - half_sigma), half_sigma + root);
  const Triple<Real> t = scaled(one / sqrt(gamma_squared), b);
  const Triple<Real> sum =
      cross_plus(explicit_part, t, added(explicit_part, scaled(dot_plus(explicit_part, t, zero), t)));
  return scaled(one / dot_plus(t, t, one), sum);
}

template <class Real>
MEANFREE_INLINE Triple<Real> push(Pusher pusher, const Triple<Real>& u, const Triple<Real>& e, const Triple<Real>& b) {
  return pusher == Pusher::boris ? boris(u, e, b) : vay(u, e, b);
}

}  // namespace meanfree::plasma
