// The costly terms of a law on the CPU. Only a quarter of the pairs between two clusters are near, so those are first
// moved together into full packs.
#pragma once

#include "meanfree/base/pack.hpp"
#include "meanfree/pairs/pair.hpp"

namespace meanfree::pairs {

/// Packs of pairs are pushed, worked on all at once, and popped in the same order.
template <class Real, class AnyLaw>
class Queue {
  using Values = Pack<Real>;
  using Pairs = Pair<Values, AnyLaw>;

 public:
  static constexpr Index most_packs = 64;

  /// It is apart from the count, which so stays in a register.
  struct Room {
    using Column = std::array<Real, (most_packs + 1) * Values::lanes>;

    alignas(64) std::array<Column, 1 + AnyLaw::own_values + AnyLaw::other_values> given;
    alignas(64) std::array<Column, AnyLaw::costly_terms> terms;
  };

  explicit Queue(Room& room) : room_(room) {}

  MEANFREE_INLINE void push(Pairs& pair) {
    for_each_given(pair, [&](Values& value, Real* column) { value.compressed(pair.is_near).store(column + next_); });
    next_ += pair.is_near.count();
  }

  MEANFREE_INLINE void find_terms(const AnyLaw& law, Pairs pair) {
    for (auto& column : room_.given) Values(0).store(&column[next_]);
    for (Index i = 0; i < next_; i += Values::lanes) {
      for_each_given(pair, [&](Values& value, Real* column) { value = Values::load(column + i); });
      pair.find_terms(law);
      unroll<0, AnyLaw::costly_terms>([&](auto n) { pair.terms[n].store(&room_.terms[n][i]); });
    }
    next_ = 0;
  }

  MEANFREE_INLINE void pop(Pairs& pair) {
    unroll<0, AnyLaw::costly_terms>(
        [&](auto n) { pair.terms[n] = Values::load(&room_.terms[n][next_]).expanded(pair.is_near); });
    next_ += pair.is_near.count();
  }

 private:
  template <class Visit>
  MEANFREE_INLINE void for_each_given(Pairs& pair, const Visit& visit) {
    visit(pair.distance_squared, room_.given[0].data());
    unroll<0, AnyLaw::own_values>([&](auto n) { visit(pair.own[n], room_.given[1 + n].data()); });
    unroll<0, AnyLaw::other_values>(
        [&](auto n) { visit(pair.other[n], room_.given[1 + AnyLaw::own_values + n].data()); });
  }

  Room& room_;
  Index next_ = 0;
};

}  // namespace meanfree::pairs
