// Atomic updates, which return the value before, and order nothing else.
#pragma once

#include <atomic>
#include <bit>

#include "meanfree/base/real.hpp"

namespace meanfree::atomic {

template <class T>
concept Number = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// CUDA's atomics take the unsigned `long long`, but not the `long` of the same size.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <Number T>
MEANFREE_INLINE T add(T& target, T value) {
#ifdef __CUDA_ARCH__
  using Native = std::conditional_t<std::is_integral_v<T>, Bits<T>, T>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Native*>(&target), static_cast<Native>(value)));
#else
  return std::atomic_ref(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// Sets `target` to `value` if it still holds `seen`, and else updates `seen`.
template <Number T>
MEANFREE_INLINE bool replace(T& target, T& seen, T value) {
#ifdef __CUDA_ARCH__
  const auto expected = std::bit_cast<Bits<T>>(seen);
  const auto found = atomicCAS(reinterpret_cast<Bits<T>*>(&target), expected, std::bit_cast<Bits<T>>(value));
  seen = std::bit_cast<T>(found);
  return found == expected;
#else
  return std::atomic_ref(target).compare_exchange_weak(seen, value, std::memory_order_relaxed);
#endif
}

/// Keeps the lesser of the two, or the greater.
template <bool Lesser, Number T>
MEANFREE_INLINE T keep(T& target, T value) {
#ifdef __CUDA_ARCH__
  T seen = *static_cast<volatile T*>(&target);
#else
  T seen = std::atomic_ref(target).load(std::memory_order_relaxed);
#endif
  while ((Lesser ? value < seen : value > seen) && !replace(target, seen, value)) {
  }
  return seen;
}

}  // namespace meanfree::atomic
