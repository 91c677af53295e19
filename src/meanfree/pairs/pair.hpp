// What a pair law sees. See docs/pairs.md.
#pragma once

#include "meanfree/pairs/place.hpp"

namespace meanfree::pairs {

/// What a law's members default to.
struct Law {
  static constexpr int own_values = 0;         ///< That `set_values` gave each of the centres.
  static constexpr int other_values = 0;       ///< And each of the others.
  static constexpr bool meets_itself = false;  ///< Whether a particle is one of its own others.
  static constexpr bool is_mutual = false;     ///< Whether it takes the other's sums too, and adds to both.
  static constexpr int costly_terms = 0;       ///< That `terms_of(pair)` gives, from its distance and values alone.
};

/// A particle and one other. On a CPU, `Value` is a pack with a pair in each lane. A lane's pair may then be past the
/// cutoff, and what the law makes of it is dropped.
template <class Value, class AnyLaw>
struct Pair {
  using Condition = decltype(std::declval<Value>() < std::declval<Value>());

  /// From the other to the particle.
  MEANFREE_INLINE std::array<Value, 3> apart() const { return {unit * steps[0], unit * steps[1], unit * steps[2]}; }

  /// Saves a multiplication where the numerator is the same for all pairs.
  MEANFREE_INLINE Value over_distance_squared(Value numerator) const { return (numerator * per_area) / steps_squared; }

  /// `limit` is the square of the cutoff in steps.
  template <class Coordinates>
  MEANFREE_INLINE void measure(const Coordinates& own_place, const Coordinates& other_place, Value limit) {
    steps = differences(own_place, other_place);
    steps_squared = squared_length(steps);
    distance_squared = (unit * unit) * steps_squared;
    is_near = steps_squared < limit;
  }

  MEANFREE_INLINE void find_terms(const AnyLaw& law) {
    if constexpr (AnyLaw::costly_terms > 0) terms = law.terms_of(*this);
  }

  /// As the other sees it.
  MEANFREE_INLINE Pair mirrored() const {
    return {
        {-steps[0], -steps[1], -steps[2]}, steps_squared, unit, per_area, distance_squared, is_near, other, own, terms};
  }

  std::array<Value, 3> steps;  ///< `apart()` over `unit`.
  Value steps_squared;
  Value unit;
  Value per_area;  ///< One over its square.
  Value distance_squared;
  Condition is_near;
  std::array<Value, AnyLaw::own_values> own;
  std::array<Value, AnyLaw::other_values> other;
  std::array<Value, AnyLaw::costly_terms> terms;
};

/// Adds a pair to the particle's sums alone.
template <class AnyLaw, class AnyPair, class Sums>
MEANFREE_INLINE void add_to_one(const AnyLaw& law, const AnyPair& pair, Sums& sums) {
  if constexpr (AnyLaw::is_mutual) {
    Sums unused = sums;
    law(pair, sums, unused);
  } else {
    law(pair, sums);
  }
}

template <class AnyLaw, class AnyPair, class Sums>
MEANFREE_INLINE void add_to_both(const AnyLaw& law, const AnyPair& pair, Sums& sums, Sums& others) {
  static_assert(AnyLaw::is_mutual || AnyLaw::costly_terms == 0, "a law with costly terms must be mutual");
  if constexpr (AnyLaw::is_mutual) {
    law(pair, sums, others);
  } else {
    law(pair, sums);
    law(pair.mirrored(), others);
  }
}

}  // namespace meanfree::pairs
