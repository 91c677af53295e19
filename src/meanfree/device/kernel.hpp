// All that a kernel source needs. See docs/kernels.md.
#pragma once

#include "meanfree/device/back_ends.hpp"
#include "meanfree/device/recordable.hpp"

namespace meanfree {

/// What a kernel holds of a buffer. With a const `T` it can only read.
template <class On, class T>
using View = typename On::template View<T>;

template <class On>
using Block = typename On::Block;

template <class On, class T>
using PerThread = typename On::template PerThread<T>;

/// An unset array that the threads of a block share.
template <class T, class OwnBlock>
MEANFREE_INLINE auto shared(OwnBlock& block, const char* name, Index count) {
  return block.template shared<T>(name, count);
}

/// nvcc wraps a lambda in a type that is not. The host's compiler sees the same source.
template <class Kernel>
constexpr void require_copyable() {
#ifndef __CUDACC__
  static_assert(std::is_trivially_copyable_v<Kernel>,
                "A kernel is copied to the device, so it holds views and numbers");
#endif
}

template <bool IsChosen, class On, int N, class Kernel>
void launch_range(On& on, std::string_view label, const WorkDivision<N>& work, const Kernel& kernel) {
  require_copyable<Kernel>();
  check_launch(label, work);
  if (work.range.count() > 0) on.labelled(label, [&] { on.template run<IsChosen>(label, work, kernel); });
}

/// Calls `kernel(x)`, `kernel(x, y)` or `kernel(x, y, z)` for each index of the range, in any order and at once.
template <class On, int N, class Kernel>
void launch(On& on, std::string_view label, const Extent<N>& range, const Kernel& kernel) {
  launch_range<true>(on, label, divide_work(On::kind, range), kernel);
}

template <class On, class Kernel>
void launch(On& on, std::string_view label, Index count, const Kernel& kernel) {
  launch(on, label, Extent{count}, kernel);
}

template <class On, int N, class Kernel>
void launch(On& on, std::string_view label, const WorkDivision<N>& work, const Kernel& kernel) {
  launch_range<false>(on, label, work, kernel);
}

/// Calls `kernel(block)` for each block.
template <class On, class Kernel>
void launch(On& on, std::string_view label, const Blocks& blocks, const Kernel& kernel) {
  require_copyable<Kernel>();
  check_launch(label, blocks);
  if (blocks.count > 0) on.labelled(label, [&] { on.run(label, blocks, kernel); });
}

}  // namespace meanfree
