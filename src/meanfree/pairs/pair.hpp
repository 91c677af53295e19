// What a pair law sees. See docs/pairs.md.
#pragma once

#include "meanfree/pairs/place.hpp"

#ifndef __CUDACC__
#include "meanfree/base/pack.hpp"
#endif

namespace meanfree::pairs {

/// What a law's members default to.
struct Law {
  static constexpr int own_values = 0;    ///< That `set_values` gave each of the centres.
  static constexpr int other_values = 0;  ///< And each of the others.
  static constexpr bool has_kinds = false;
  static constexpr bool meets_itself = false;  ///< Whether it takes pairs at no distance.
};

/// A particle and one other. On a CPU, `Value` and `Kind` are packs with the members of a cluster in their lanes, and
/// all meet the same other. A lane's pair may then be past the cutoff, and what the law makes of it is dropped.
template <class Value, class Kind, class AnyLaw>
struct Pair {
  using Condition = decltype(std::declval<Value>() < std::declval<Value>());

  /// From the other to the particle.
  MEANFREE_INLINE std::array<Value, 3> apart() const { return {unit * steps[0], unit * steps[1], unit * steps[2]}; }

  std::array<Value, 3> steps;  ///< That, over `unit`.
  Value unit;
  Value distance_squared;
  Condition is_near;
  std::array<Value, AnyLaw::own_values> own;
  std::array<Value, AnyLaw::other_values> other;
  Kind own_kind;
  Index other_kind;
};

/// Adds a pair to the sums, given the coordinates and all else of the particle.
template <class Value, class Kind, class AnyLaw, class Own, class Other, class Sums>
MEANFREE_INLINE void add_pair(const AnyLaw& law, Pair<Value, Kind, AnyLaw>& pair, const Own& own, const Other& other,
                              Value unit_squared, Value cutoff_squared, Sums& sums) {
  pair.steps = differences(own, other);
  pair.distance_squared = unit_squared * squared_length(pair.steps);
  pair.is_near = pair.distance_squared < cutoff_squared;
  if constexpr (!AnyLaw::meets_itself) pair.is_near = pair.is_near && pair.distance_squared > Value(0);
  if constexpr (AnyLaw::has_kinds) pair.other_kind = static_cast<Index>(other[3]);
  if constexpr (std::is_arithmetic_v<Value>) {
    if (pair.is_near) law(pair, sums);
  } else {
    Sums added = sums;
    law(pair, added);
    unroll<0, AnyLaw::results>([&](auto n) { sums[n] = select(pair.is_near, added[n], sums[n]); });
  }
}

/// table[first + index], where the index is one of `count`. A table of a law must have 16 more numbers past its end.
template <class Table>
MEANFREE_INLINE auto look_up(const Table& table, Index first, Index /*count*/, Index index) {
  return table[first + index];
}

#ifndef __CUDACC__
template <class Table, class Integer>
MEANFREE_INLINE auto look_up(const Table& table, Index first, Index count, Pack<Integer> index) {
  using Values = Pack<std::remove_cvref_t<decltype(table[first])>>;
  return count <= Values::lanes ? Values::load(&table[first]).at(index) : Values::gather(&table[first], index);
}
#endif

}  // namespace meanfree::pairs
