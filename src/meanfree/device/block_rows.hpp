// A loop over a small box for the threads of a block, where rows are too short for the CPU's vectoriser.
#pragma once

#include "meanfree/device/block_loops.hpp"

#ifndef __CUDACC__
#include "meanfree/base/pack.hpp"
#endif

namespace meanfree {

/// How a round of that loop reads and writes arrays of `Real`: on a GPU, one number.
template <class Real>
struct OneLane {
  using Value = Real;

  template <class Numbers>
  MEANFREE_INLINE Real get(const Numbers& numbers, Index i) const {
    return numbers.get(i);
  }

  template <class Numbers>
  MEANFREE_INLINE void set(const Numbers& numbers, Index i, Real value) const {
    numbers.set(i, value);
  }

  /// For what the next box along x will need.
  template <class Numbers>
  MEANFREE_INLINE void prefetch_past(const Numbers& /*numbers*/, Index /*i*/) const {}
};

/// Calls `body(lanes, x, y, z)` so that the lanes from x on cover a box with these sizes.
template <class Real, class OwnBlock, class Body>
MEANFREE_INLINE void for_each_stretch_in(OwnBlock& block, const Cell& sizes, const Body& body) {
  for_each_in(block, sizes, [&](Index x, Index y, Index z) { body(OneLane<Real>{}, x, y, z); });
}

#ifndef __CUDACC__
template <class Real, bool IsWhole>
struct PackLanes {
  using Value = Pack<Real>;

  template <class Numbers>
  MEANFREE_INLINE Value get(const Numbers& numbers, Index i) const {
    return IsWhole ? Value::load(&numbers[i]) : Value::load_first(&numbers[i], count);
  }

  template <class Numbers>
  MEANFREE_INLINE void set(const Numbers& numbers, Index i, Value value) const {
    IsWhole ? value.store(&numbers[i]) : value.store_first(&numbers[i], count);
  }

  template <class Numbers>
  MEANFREE_INLINE void prefetch_past(const Numbers& numbers, Index i) const {
    if (IsWhole) __builtin_prefetch(&numbers[i] + ahead, 0, 2);
  }

  Index count;
  Index ahead;
};

template <class Real, class Body>
[[gnu::flatten]] void for_each_stretch_in(cpu::Block& /*block*/, const Cell sizes, const Body body) {
  constexpr Index lanes = Pack<Real>::lanes;
  const Index whole = sizes[0] / lanes * lanes;
  for (Index z = 0; z < sizes[2]; ++z) {
    for (Index y = 0; y < sizes[1]; ++y) {
      for (Index x = 0; x < whole; x += lanes) body(PackLanes<Real, true>{lanes, sizes[0] + lanes}, x, y, z);
      if (whole < sizes[0]) body(PackLanes<Real, false>{sizes[0] - whole}, whole, y, z);
    }
  }
}
#endif

}  // namespace meanfree
