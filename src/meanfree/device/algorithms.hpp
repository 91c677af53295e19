// Reduce, scan and sort, on the device side of the first `count` elements of buffers. All but OpenCL serve them.
#pragma once

#include "meanfree/device/buffer.hpp"

namespace meanfree {

enum class Reduction : std::uint8_t { sum, min, max };

/// For `float`, `double`, and signed and unsigned integers of 32 and 64 bits. Of no elements, it gives 0, or the
/// type's far end. A NaN gives NaN. A sum is made in `T`, and in the same order whatever the number of threads.
template <class T>
T reduce(const Buffer<T>& values, Index count, Reduction reduction);

/// Replaces each value by the sum of those before it, and returns the sum of all. For those integers.
template <class T>
T exclusive_scan(Buffer<T>& values, Index count);

/// Sorts both by rising key, and keeps the order of equal keys. Only the lowest `key_bits` count, and fewer are
/// faster. Keys are unsigned and values signed, each of 32 or 64 bits.
template <class Key, class T>
void sort_by_key(Buffer<Key>& keys, Buffer<T>& values, Index count, int key_bits = 8 * sizeof(Key));

/// What `reduce` does to two values.
template <class T>
struct Reducer {
  Reduction reduction;

  constexpr T operator()(T a, T b) const {
    if (reduction == Reduction::sum) return a + b;
    return (reduction == Reduction::min ? b < a : b > a) || b != b ? b : a;  // NOLINT(misc-redundant-expression)
  }

  constexpr T identity() const {
    using Limits = std::numeric_limits<T>;
    if (reduction == Reduction::sum) return 0;
    if constexpr (Limits::has_infinity) return reduction == Reduction::min ? Limits::infinity() : -Limits::infinity();
    return reduction == Reduction::min ? Limits::max() : Limits::lowest();
  }
};

/// The types above, for explicit instantiation.
#define MEANFREE_ALGORITHM_TYPES(REDUCE, SCAN, SORT) \
  REDUCE(float);                                     \
  REDUCE(double);                                    \
  REDUCE(std::int32_t);                              \
  REDUCE(std::int64_t);                              \
  REDUCE(std::uint32_t);                             \
  REDUCE(std::uint64_t);                             \
  SCAN(std::int32_t);                                \
  SCAN(std::int64_t);                                \
  SCAN(std::uint32_t);                               \
  SCAN(std::uint64_t);                               \
  SORT(std::uint32_t, std::int32_t);                 \
  SORT(std::uint32_t, std::int64_t);                 \
  SORT(std::uint64_t, std::int32_t);                 \
  SORT(std::uint64_t, std::int64_t)

}  // namespace meanfree
