// Loops that the threads of a block share out. No two rounds may touch one element, unless both use atomics.
#pragma once

#include "meanfree/device/kernel.hpp"

namespace meanfree {

/// For block kernels whose threads only take turns at such loops. On `cpu`, one thread does them in order.
constexpr Index loop_threads(DeviceKind kind) {
  return kind == DeviceKind::cpu ? 1 : kind == DeviceKind::cuda ? 256 : 32;
}

/// Calls `body(i)` for each i in the range.
template <class OwnBlock, class Body>
MEANFREE_INLINE void for_each_in(OwnBlock& block, Range range, const Body& body) {
  block.for_each_thread([&](Index thread) {
    for (Index i = range.begin + thread; i < range.end; i += block.threads()) body(i);
  });
}

/// Calls `body(x, y, z)` for the cells of a box with these sizes, which has under 2^31.
template <class OwnBlock, class Body>
MEANFREE_INLINE void for_each_in(OwnBlock& block, const Cell& sizes, const Body& body) {
  const Extent<3> extent{sizes};
  for_each_in(block, Range{0, extent.count()}, [&](Index i) { call_at(body, extent.position(static_cast<int>(i))); });
}

#ifndef __CUDACC__
/// With plain rows, for the vectoriser.
template <class Body>
[[gnu::flatten]] void for_each_in(cpu::Block& /*block*/, const Cell sizes, const Body body) {
  const Index length = sizes[0];
  for (Index z = 0; z < sizes[2]; ++z) {
    for (Index y = 0; y < sizes[1]; ++y) {
#ifndef __clang__
#pragma GCC ivdep
#endif
      for (Index x = 0; x < length; ++x) body(x, y, z);
    }
  }
}
#endif

/// Adds to a number that only this block touches, and returns the value before. `cpu` needs no atomics for that.
template <class On, class Numbers, class T>
MEANFREE_INLINE T add_in_block(const Numbers& numbers, Index i, T value) {
  if constexpr (On::kind == DeviceKind::cpu) {
    return std::exchange(numbers[i], numbers[i] + value);
  } else {
    return numbers.atomic_add(i, value);
  }
}

}  // namespace meanfree
