// The two forms of `PerThread<On, T>`: a value for each thread of a block, which lasts across barriers.
#pragma once

#include <vector>

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// Where each thread runs the whole kernel.
template <class T>
class OwnValue {
 public:
  template <class Block>
  MEANFREE_INLINE OwnValue(const Block& /*block*/, const T& start) : value_(start) {}

  template <class Thread>
  MEANFREE_INLINE T& operator[](const Thread& /*thread*/) {
    return value_;
  }

 private:
  T value_;
};

/// Where one run of the kernel stands for all threads.
template <class Block, class T>
class ValueByThread {
 public:
  ValueByThread(const Block& block, const T& start) : block_(block), values_(block.threads(), {start}) {}

  T& operator[](Index thread) {
    block_.check_is_running(thread);
    return values_[thread].value;
  }

 private:
  /// Keeps `bool` out of the packed vector.
  struct Slot {
    T value;
  };

  const Block& block_;
  std::vector<Slot> values_;
};

}  // namespace meanfree
