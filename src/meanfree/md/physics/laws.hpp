// The laws between two atoms. Each gives the force over the distance, which is positive where they repel, and the
// energy.
#pragma once

#include "meanfree/pairs/pair.hpp"
#include "meanfree/pairs/spline.hpp"

namespace meanfree::md {

/// U = 4 ε ((σ/r)¹² - (σ/r)⁶)
template <class Value>
MEANFREE_INLINE Value lennard_jones_energy(Value epsilon, Value sigma_squared, Value distance_squared) {
  const Value square = sigma_squared / distance_squared;
  const Value sixth = square * square * square;
  return Value(4) * epsilon * sixth * (sixth - Value(1));
}

/// -U'(r) / r, for a `strength` of ε / σ².
template <class Value>
MEANFREE_INLINE Value lennard_jones_push(Value strength, Value sigma_squared, Value distance_squared) {
  const Value square = sigma_squared / distance_squared;
  const Value fourth = square * square;
  return (fourth * fourth) * fma(fourth * square, Value(48) * strength, Value(-24) * strength);
}

/// Numbers for each pair of types. See `ForceField`.
enum PairNumber : std::uint8_t { per_cutoff_squared, strength, sigma_squared, energy_shift, pair_numbers };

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
    return this->cut_off(pair, own, lennard_jones_push(own[strength], own[sigma_squared], pair.distance_squared));
  }

  template <class Pair>
  MEANFREE_INLINE auto energy(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    const auto own = this->numbers_of(pair);
    const Value whole =
        lennard_jones_energy(own[strength] * own[sigma_squared], own[sigma_squared], pair.distance_squared);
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

/// Counts the atoms in the very same place, itself too. The other laws skip those.
struct Coincident : pairs::Law {
  static constexpr int results = 1;
  static constexpr bool meets_itself = true;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    using Value = decltype(pair.distance_squared);
    sums[0] = sums[0] + select(pair.distance_squared > Value(0), Value(0), Value(1));
  }
};

}  // namespace meanfree::md
