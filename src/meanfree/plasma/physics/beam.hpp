// A Gaussian pulse in vacuum, in the paraxial approximation with the longitudinal fields of first order (Lax et al.
// 1975).
#pragma once

#include <numbers>

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree::plasma {

/// Lengths are in one unit, and times are the distance that light covers.
struct Beam {
  /// The field counts as zero where its envelope has fallen by e to this power.
  static constexpr double last_exponent = 20;

  int dimensions;
  Point focus;
  Point direction;     ///< This and the next have length 1.
  Point polarization;  ///< Of E.
  double wavenumber;
  double waist;
  double duration;
  double focus_time;  ///< When the peak is at the focus.
  double amplitude;   ///< Of E and c B there.

  MEANFREE_INLINE double rayleigh_length() const { return 0.5 * wavenumber * waist * waist; }

  /// The square of the width at this distance past the focus, over that of the waist.
  MEANFREE_INLINE double spread(double along) const {
    const double reduced = along / rayleigh_length();
    return 1 + reduced * reduced;
  }

  /// A component of E, or from 3 on of c B.
  MEANFREE_KERNEL double field(int component, const Point& position, double time) const {
    const double along = dot(position - focus, direction);
    const Point aside = position - focus - along * direction;
    const double reduced = along / rayleigh_length();
    const double across = dot(aside, aside) / (waist * waist * spread(along));
    // The envelope follows the curved wave fronts.
    const double delay = time - focus_time - along - reduced * across / wavenumber;
    const double exponent = across + delay * delay / (duration * duration);
    if (exponent > last_exponent) return 0;
    const double decay = dimensions == 2 ? 1 / std::sqrt(std::sqrt(spread(along))) : 1 / std::sqrt(spread(along));
    const double phase = wavenumber * delay + 0.5 * (dimensions - 1) * std::atan(reduced);
    const Point transverse = component < 3 ? polarization : cross(direction, polarization);
    // This part along the beam keeps the divergence at zero.
    const double tilt = dot(aside, transverse) / (rayleigh_length() * spread(along));
    const auto pick = [&](const Point& v) { return component % 3 == 0 ? v[0] : component % 3 == 1 ? v[1] : v[2]; };
    const double in_phase = pick(transverse) - reduced * tilt * pick(direction);
    return amplitude * decay * std::exp(-exponent) *
           (in_phase * std::cos(phase) - tilt * pick(direction) * std::sin(phase));
  }
};

}  // namespace meanfree::plasma
