// A particle's straight path over one step, in coordinates that run from 0 to 1 across its cell. In two dimensions it
// runs from z = 0 to the velocity over c, and that axis has no faces.
#pragma once

#include <limits>

#include "meanfree/plasma/physics/pushers.hpp"

namespace meanfree::plasma {

template <class Real>
struct Path {
  Triple<Real> from;
  Triple<Real> to;
};

/// Offsets are whole multiples of the type's epsilon.
template <class Real>
MEANFREE_INLINE Real rounded_offset(Real offset, Real step = Real(0)) {
  return ((offset + Real(1)) + step) - Real(1);
}

/// Less than half of that, and spread evenly over any run of steps. Added to each move, it keeps rounding from speeding
/// a slow particle up or holding it back.
template <class Real>
Real dither_at(std::int64_t step) {
  const std::uint64_t golden_turns = static_cast<std::uint64_t>(step) * 0x9e3779b97f4a7c15U;
  return static_cast<Real>(0.9999 * (0x1p-64 * static_cast<double>(golden_turns) - 0.5)) *
         std::numeric_limits<Real>::epsilon();
}

/// `courant` is c dt over the cells' size. Rounding must not make a step longer than a cell. A NaN is kept.
template <int Dimensions, class Real>
MEANFREE_INLINE Path<Real> path_of(const Triple<Real>& offset, const Triple<Real>& u, const Triple<Real>& courant,
                                   Real dither) {
  const Triple<Real> velocity = scaled(Real(1) / lorentz_factor(u), u);
  Path<Real> path{offset, velocity};
  unroll<0, Dimensions>([&](auto a) {
    path.to[a] = rounded_offset(offset[a], max(Real(-1), min(Real(1), fma(velocity[a], courant[a], dither))));
  });
  return path;
}

/// The cell in which a coordinate lies: -1, 0 or 1.
template <class Real>
MEANFREE_INLINE Real cell_step(Real coordinate) {
  return select(coordinate > Real(1), Real(1), select(coordinate < Real(0), Real(-1), Real(0)));
}

template <int Dimensions, class Real>
MEANFREE_INLINE auto leaves_cell(const Path<Real>& path) {
  Real least = path.to[0];
  Real most = path.to[0];
  unroll<1, Dimensions>([&](auto a) {
    least = min(least, path.to[a]);
    most = max(most, path.to[a]);
  });
  return least < Real(0) || most > Real(1);
}

/// What lies past the first face that a path meets.
template <class Real>
struct Rest {
  Triple<Real> step;  ///< To the cell that it starts in.
  Path<Real> path;    ///< In that cell's coordinates.
};

/// Shortens a path to its part within the cell, and returns the rest. A path that stays inside is left as it is.
template <int Dimensions, class Real>
MEANFREE_INLINE Rest<Real> cut_at_face(Path<Real>& path) {
  const Real zero(0);
  const Real one(1);
  const auto inside = [&](Real coordinate) { return max(min(coordinate, one), zero); };
  Triple<Real> shares;
  Real first(2);
  unroll<0, Dimensions>([&](auto a) {
    const Real share = (inside(path.to[a]) - path.from[a]) / (path.to[a] - path.from[a]);
    shares[a] = select(path.to[a] < zero || path.to[a] > one, share, Real(3));
    first = min(shares[a], first);
  });
  Rest<Real> rest{{zero, zero, zero}, path};
  unroll<0, 3>([&](auto a) {
    Real end = fma(first, path.to[a] - path.from[a], path.from[a]);
    if constexpr (a < Dimensions) {
      rest.step[a] = select(shares[a] <= first, cell_step(path.to[a]), zero);
      end = inside(select(shares[a] <= first, path.to[a], end));
    }
    rest.path.from[a] = end - rest.step[a];
    rest.path.to[a] = path.to[a] - rest.step[a];
    path.to[a] = select(first <= one, end, path.to[a]);
  });
  return rest;
}

}  // namespace meanfree::plasma
