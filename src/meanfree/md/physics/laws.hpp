// The laws between two atoms. Each gives the force over the distance, which is positive where they repel, and the
// energy.
#pragma once

#include "meanfree/pairs/pair.hpp"
#include "meanfree/pairs/spline.hpp"

namespace meanfree::md {

/// Numbers for each pair of types. See `ForceField`.
enum PairNumber : std::uint8_t { per_cutoff_squared, area, offset, energy_shift, pair_numbers };

/// U = 4 ε ((σ/r)¹² - (σ/r)⁶) takes the fewest operations as
///   U = area s³ (s³ - 2 offset) / 12,    -U'(r) / r = s⁴ (s³ - offset),    s = area / r².
inline std::array<double, 2> lennard_jones_area_and_offset(double epsilon, double sigma) {
  const double k = std::pow(48 * epsilon / (sigma * sigma), 1.0 / 7);
  return {k * sigma * sigma, k * k * k / 2};
}

template <class Value>
MEANFREE_INLINE Value lennard_jones_energy(Value area, Value offset, Value s) {
  const Value cube = s * s * s;
  return area * Value(1.0 / 12) * cube * (cube - Value(2) * offset);
}

template <class Value>
MEANFREE_INLINE Value lennard_jones_push(Value offset, Value s) {
  const Value square = s * s;
  return (square * square) * (square * s - offset);
}

/// A point's one value is its type. With `IsOne`, there is only one pair of types, and points have no value.
template <class Table, bool IsOne>
struct ByTypes : pairs::Law {
  static constexpr int own_values = IsOne ? 0 : 1;
  static constexpr int other_values = own_values;

  template <class Pair>
  MEANFREE_INLINE auto types_of(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    if constexpr (IsOne) {
      return Value(0);
    } else {
      return pair.own[0] * Value(static_cast<float>(types)) + pair.other[0];
    }
  }

  template <class Pair>
  MEANFREE_INLINE auto numbers_of(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    if constexpr (IsOne) {
      return std::array{Value(first[0]), Value(first[1]), Value(first[2]), Value(first[3])};
    } else {
      return pairs::look_up<pair_numbers>(numbers, pairs::to_whole(types_of(pair)));
    }
  }

  /// Zero past the pair's own cutoff.
  template <class Pair, class Numbers, class Value>
  MEANFREE_INLINE static Value cut_off(const Pair& pair, const Numbers& own, Value value) {
    return IsOne ? value : select(pair.distance_squared * own[per_cutoff_squared] < Value(1), value, Value(0));
  }

  Table numbers;
  Index types;
  std::array<std::remove_cvref_t<decltype(std::declval<Table>()[0])>, pair_numbers> first;  ///< Of the table's records.
};

template <class Table, bool IsOne>
struct LennardJones : ByTypes<Table, IsOne> {
  template <class Pair>
  MEANFREE_INLINE auto force_over_distance(const Pair& pair) const {
    const auto own = this->numbers_of(pair);
    return this->cut_off(pair, own, lennard_jones_push(own[offset], pair.over_distance_squared(own[area])));
  }

  template <class Pair>
  MEANFREE_INLINE auto energy(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    const auto own = this->numbers_of(pair);
    const Value whole = lennard_jones_energy(own[area], own[offset], pair.over_distance_squared(own[area]));
    return this->cut_off(pair, own, whole - own[energy_shift]);
  }
};

/// Any potentials.
template <class Table, bool IsOne>
struct Splined : ByTypes<Table, IsOne> {
  template <class Pair>
  MEANFREE_INLINE auto force_over_distance(const Pair& pair) const {
    return evaluate(forces, pair);
  }

  template <class Pair>
  MEANFREE_INLINE auto energy(const Pair& pair) const {
    return evaluate(energies, pair);
  }

  template <class Pair>
  MEANFREE_INLINE auto evaluate(const Table& table, const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    const Value t = pair.distance_squared * this->numbers_of(pair)[per_cutoff_squared];
    const auto is_inside = pair.is_near && t < Value(1);
    const Value first = this->types_of(pair) * Value(static_cast<float>(form.segments()));
    return select(is_inside, pairs::evaluate(table, form, select(is_inside, t, Value(0.75)), first), Value(0));
  }

  pairs::SplineForm form;
  Table forces;
  Table energies;
};

/// An atom's share of the energy and of the virial, which is the sum of r·F.
template <class Evaluator>
struct Observed : Evaluator {
  static constexpr int results = 2;
  static constexpr bool is_mutual = true;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums, Sums& others) const {
    using Value = decltype(pair.distance_squared);
    const Sums whole = {this->energy(pair), pair.distance_squared * this->force_over_distance(pair)};
    unroll<0, results>([&](auto n) {
      sums[n] = fma(Value(0.5), whole[n], sums[n]);
      others[n] = fma(Value(0.5), whole[n], others[n]);
    });
  }
};

}  // namespace meanfree::md
