#pragma once

#include <cstdint>

#include "meanfree/base/real.hpp"

namespace meanfree {

/// Spreads each bit of a 64-bit word over all of them, one to one: the finaliser of SplitMix64 (Steele et al. 2014).
template <class Word>
MEANFREE_INLINE constexpr Word scramble(Word word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31);
}

/// The hash of the `Count` words `word(k)` of the item with this number. A change in one word always alters it.
/// A state's hash is the sum over its items, so neither the order of work nor the device matters.
template <int Count, class Word, class WordAt>
MEANFREE_INLINE Word hash_item(Word number, const WordAt& word) {
  Word sum = scramble(number + 1);
  unroll<0, Count>([&](auto k) {
    constexpr std::uint64_t key = scramble<std::uint64_t>(k + 1) | 1;
    // Folding the sign and the exponent of a double down keeps changes in two of them from cancelling.
    const Word bits = word(k);
    sum = sum + (bits ^ (bits >> 32)) * key;
  });
  return scramble(sum);
}

}  // namespace meanfree
