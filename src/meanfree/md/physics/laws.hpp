// The laws between two atoms. Each gives the force over the distance, which is positive where they repel, and the
// energy.
#pragma once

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

/// With the same numbers for all atoms.
template <class Real>
struct LennardJones : pairs::Law {
  Real strength;
  Real sigma_squared;

  template <class Pair>
  MEANFREE_INLINE auto force_over_distance(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    return lennard_jones_push(Value(strength), Value(sigma_squared), pair.distance_squared);
  }
};

/// Numbers for each pair of types. See `ForceField`.
enum PairNumber : std::uint8_t { per_cutoff_squared, strength, sigma_squared, energy_shift, pair_numbers };

template <class Table>
struct ByTypes : pairs::Law {
  static constexpr bool has_kinds = true;

  template <class Pair>
  MEANFREE_INLINE auto number(const Pair& pair, PairNumber which) const {
    return pairs::look_up(numbers, (pair.other_kind * pair_numbers + which) * types, types, pair.own_kind);
  }

  /// (r / cutoff)², for the pair's own cutoff.
  template <class Pair>
  MEANFREE_INLINE auto reduced(const Pair& pair) const {
    return pair.distance_squared * number(pair, per_cutoff_squared);
  }

  Table numbers;
  Index types;
};

template <class Table>
struct LennardJonesByTypes : ByTypes<Table> {
  template <class Pair>
  MEANFREE_INLINE auto force_over_distance(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    const Value push =
        lennard_jones_push(this->number(pair, strength), this->number(pair, sigma_squared), pair.distance_squared);
    return select(this->reduced(pair) < Value(1), push, Value(0));
  }

  template <class Pair>
  MEANFREE_INLINE auto energy(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    const Value square = this->number(pair, sigma_squared);
    const Value whole = lennard_jones_energy(this->number(pair, strength) * square, square, pair.distance_squared);
    return select(this->reduced(pair) < Value(1), whole - this->number(pair, energy_shift), Value(0));
  }
};

/// Any potentials.
template <class Table>
struct Splined : ByTypes<Table> {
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
    const Value t = this->reduced(pair);
    const auto is_inside = pair.is_near && t < Value(1);
    return select(is_inside,
                  pairs::evaluate(table, form, select(is_inside, t, Value(0.75)), pair.own_kind, pair.other_kind),
                  Value(0));
  }

  pairs::SplineForm form;
  Table forces;
  Table energies;
};

/// An atom's share of the energy and of the virial, which is the sum of r·F.
template <class Evaluator>
struct Observed : Evaluator {
  static constexpr int results = 2;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    using Value = decltype(pair.distance_squared);
    sums[0] = fma(Value(0.5), this->energy(pair), sums[0]);
    sums[1] = fma(Value(0.5) * pair.distance_squared, this->force_over_distance(pair), sums[1]);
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
