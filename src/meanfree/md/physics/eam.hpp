// The embedded-atom method (Daw and Baskes 1984). An atom has the energy F(ρ) + Σ φ(r) / 2, in the density ρ = Σ f(r)
// of its neighbours. Each function is a cubic from one point of its table to the next.
#pragma once

#include "meanfree/pairs/pair.hpp"
#include "meanfree/pairs/table.hpp"

namespace meanfree::md {

/// A record has the cubic of f at the own atom, and in an alloy that at the other.
template <bool IsOne>
inline constexpr int density_numbers = IsOne ? 4 : 8;

/// The cubic of r φ, and then the slopes of those.
template <bool IsOne>
inline constexpr int push_numbers = IsOne ? 7 : 10;

template <int Terms, class Numbers, class Value>
MEANFREE_INLINE Value polynomial(const Numbers& numbers, int first, Value x) {
  Value sum = numbers[first + Terms - 1];
  unroll<2, Terms + 1>([&](auto n) { sum = fma(sum, x, numbers[first + Terms - n]); });
  return sum;
}

template <class Numbers, class Value>
MEANFREE_INLINE Value slope_of_cubic(const Numbers& numbers, Value x) {
  return fma(fma(Value(3) * numbers[3], x, numbers[2] + numbers[2]), x, numbers[1]);
}

/// Functions with the same points, one after the other.
template <class Table, class Real>
struct Cubics {
  /// The numbers of a function's piece at `argument`, and the place within it. Past the last, that stays 1.
  template <int N, class Value>
  MEANFREE_INLINE auto piece(Value function, Value argument) const {
    const Value steps = argument * Value(per_step);
    const Value number = floor(min(max(steps, Value(0)), Value(pieces - 1)));
    return std::pair(pairs::look_up_anywhere<N>(table, pairs::to_whole(fma(function, Value(pieces), number))),
                     min(steps - number, Value(1)));
  }

  /// F and its slope. Past its table, it goes on as a line.
  MEANFREE_INLINE std::array<Real, 2> with_slope(Real function, Real argument) const {
    const auto [numbers, x] = piece<4>(function, argument);
    const Real slope = slope_of_cubic(numbers, x) * per_step;
    return {polynomial<4>(numbers, 0, x) + slope * max(argument - pieces / per_step, Real(0)), slope};
  }

  Table table;
  Real per_step;
  Real pieces;
};

/// A point's values are F'(ρ), and in an alloy its kind.
template <class Table, class Real, bool IsOne>
struct EamLaw : pairs::Law {
  template <int N, class Pair, class Value>
  MEANFREE_INLINE auto piece(const Pair& pair, Value distance) const {
    Value function(0);
    if constexpr (!IsOne) function = fma(pair.own[1], Value(kinds), pair.other[1]);
    return cubics.template piece<N>(function, distance);
  }

  Cubics<Table, Real> cubics;
  Real kinds;
};

template <class Table, class Real, bool IsOne>
struct EamDensity : EamLaw<Table, Real, IsOne> {
  static constexpr int own_values = IsOne ? 0 : 2;
  static constexpr int other_values = own_values;
  static constexpr int results = 1;
  static constexpr bool is_mutual = true;
  static constexpr int costly_terms = IsOne ? 1 : 2;

  template <class Pair>
  MEANFREE_INLINE auto terms_of(const Pair& pair) const {
    const auto [numbers, x] = this->template piece<density_numbers<IsOne>>(pair, sqrt(pair.distance_squared));
    decltype(pair.terms) densities;
    for (int side = 0; side < costly_terms; ++side) densities[side] = polynomial<4>(numbers, 4 * side, x);
    return densities;
  }

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums, Sums& others) const {
    sums[0] = sums[0] + pair.terms[0];
    others[0] = others[0] + pair.terms[costly_terms - 1];
  }
};

template <class Table, class Real, bool IsOne>
struct EamPush : EamLaw<Table, Real, IsOne> {
  static constexpr int own_values = IsOne ? 1 : 2;
  static constexpr int other_values = own_values;
  static constexpr int costly_terms = 1;

  template <class Pair>
  MEANFREE_INLINE auto force_over_distance(const Pair& pair) const {
    return pair.terms[0];
  }

  template <class Pair>
  MEANFREE_INLINE auto terms_of(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    const Value distance = sqrt(pair.distance_squared);
    const Value inverse = Value(1) / distance;
    const auto [numbers, x] = this->template piece<push_numbers<IsOne>>(pair, distance);
    const Value by_density =
        fma(pair.own[0], polynomial<3>(numbers, 4, x), pair.other[0] * polynomial<3>(numbers, IsOne ? 4 : 7, x));
    const Value slope = slope_of_cubic(numbers, x) * Value(this->cubics.per_step);
    return std::array{(fma(polynomial<4>(numbers, 0, x), inverse, -slope) * inverse - by_density) * inverse};
  }

  /// φ alone.
  template <class Pair>
  MEANFREE_INLINE auto energy(const Pair& pair) const {
    const auto distance = sqrt(pair.distance_squared);
    const auto [numbers, x] = this->template piece<push_numbers<IsOne>>(pair, distance);
    return polynomial<4>(numbers, 0, x) / distance;
  }
};

}  // namespace meanfree::md
