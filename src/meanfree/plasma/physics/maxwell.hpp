// Maxwell's equations on Yee's staggered grid, in units in which a step is
//   E += curl B - J,    B -= curl E,
// and a difference along an axis is weighted by its Courant number, c dt / dx.
#pragma once

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree::plasma {

/// Components 0 to 2 are those of E, and 3 to 5 those of B.
inline constexpr int field_components = 6;

/// Whether a component lies half a cell past the nodes along an axis. The current lies with E.
constexpr bool is_staggered(int component, int axis) { return (component % 3 == axis) == (component < 3); }

/// The weights of a difference along one axis: in line, beside that along the next two axes, and diagonally beside.
template <class Real>
struct Difference {
  Real in_line;
  std::array<Real, 2> beside;
  Real diagonal;
};

template <class Real>
using Differences = std::array<Difference<Real>, 3>;

/// For Yee's scheme, or with `is_wide` for that of Cole and Kärkkäinen as Cowan et al. (2013) give it for any cells.
/// There light has no dispersion along the finest axis at the longest stable step. An ignored axis has a number of 0.
template <class Real>
Differences<Real> differences(const Point& courant, bool is_wide) {
  const double largest = std::max({courant[0], courant[1], courant[2]});
  const Point r = Point::from([&](int a) { return is_wide ? std::pow(courant[a] / largest, 2) : 0; });
  const double pairs = std::max(r[0] * r[1] + r[1] * r[2] + r[2] * r[0], std::numeric_limits<double>::min());
  const double beta = 0.125 * (1 - r[0] * r[1] * r[2] / pairs);
  Differences<Real> all;
  for (int a = 0; a < 3; ++a) {
    const double next = r[(a + 1) % 3];
    const double last = r[(a + 2) % 3];
    const double diagonal = next * last * (0.0625 - 0.125 * next * last / pairs);
    const auto weighted = [&](double weight) { return static_cast<Real>(courant[a] * weight); };
    all[a] = {weighted(1 - 2 * beta * (next + last) - 4 * diagonal),
              {weighted(beta * next), weighted(beta * last)},
              weighted(diagonal)};
  }
  return all;
}

/// The difference along an axis that drives a component of E, or with `OfE` one of B. `value(offset)` gives the other
/// field, as it is kept with the cell at that offset. Only E is ever differenced widely.
template <bool OfE, bool IsWide, int Axis, class Real, class Value>
MEANFREE_INLINE Real difference(const Differences<Real>& all, const Value& value) {
  const auto across = [&](int next, int last) MEANFREE_INLINED {
    Cell lower = Cell::along(Axis, OfE ? 0 : -1);
    lower[(Axis + 1) % 3] = next;
    lower[(Axis + 2) % 3] = last;
    return value(lower + Cell::along(Axis)) - value(lower);
  };
  const Difference<Real>& weights = all[Axis];
  Real sum = weights.in_line * across(0, 0);
  if constexpr (OfE && IsWide) {
    sum = fma(weights.beside[0], across(-1, 0) + across(1, 0), sum);
    sum = fma(weights.beside[1], across(0, -1) + across(0, 1), sum);
    sum = fma(weights.diagonal, (across(-1, -1) + across(1, 1)) + (across(-1, 1) + across(1, -1)), sum);
  }
  return sum;
}

/// One component of the change that the other field drives in a step: curl B, or with `OfE` minus curl E.
/// `value(component, offset)` gives that field's components, from 0.
template <bool OfE, bool IsWide, int Component, class Real, class Value>
MEANFREE_INLINE Real driven_change(const Differences<Real>& all, const Value& value) {
  constexpr int next = (Component + 1) % 3;
  constexpr int last = (Component + 2) % 3;
  const Real forward = difference<OfE, IsWide, next>(all, [&](const Cell& offset) { return value(last, offset); });
  const Real backward = difference<OfE, IsWide, last>(all, [&](const Cell& offset) { return value(next, offset); });
  return OfE ? backward - forward : forward - backward;
}

/// div E at a node, which Gauss's law sets equal to the charge.
template <class Real, class Value>
MEANFREE_INLINE Real divergence(const Differences<Real>& all, const Value& value) {
  Real sum(0);
  unroll<0, 3>([&](auto a) {
    sum = sum + difference<false, false, a>(all, [&](const Cell& offset) { return value(a, offset); });
  });
  return sum;
}

/// In an absorbing layer, the part of a component that differences across the layer have driven decays (Bérenger 1994).
/// This advances that part, and returns what the component loses. `decay` is 1 / (1 + σ dt / ε0).
template <class Real>
MEANFREE_INLINE Real absorbed(Real& part, Real difference, Real decay) {
  const Real undamped = part + difference;
  part = decay * undamped;
  return undamped - part;
}

/// What dies away would end among the denormal numbers, which some CPUs take a hundred times as long over.
template <class Real>
MEANFREE_INLINE Real flushed(Real value) {
  const Real tiny(sizeof(Real) == 4 ? 1e-30 : 1e-280);
  return select(value < tiny && value > -tiny, Real(0), value);
}

}  // namespace meanfree::plasma
