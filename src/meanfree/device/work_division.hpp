#pragma once

#include "meanfree/base/extent.hpp"
#include "meanfree/device/device_info.hpp"

namespace meanfree {

/// What every GPU from sm_75 on allows a block.
inline constexpr Index most_block_threads = 1024;
inline constexpr Index most_threads_along_z = 64;
inline constexpr Index most_shared_bytes = 64 << 10;

/// How the indices of a range kernel are dealt out to a grid of blocks of threads.
template <int N>
struct WorkDivision {
  using Position = typename Extent<N>::Position;

  Extent<N> range;
  Extent<N> block;     ///< Its threads along each axis.
  Index elements = 1;  ///< For each thread, along the first axis and a block's width apart.

  /// How far a block reaches.
  MEANFREE_INLINE Index span(int axis) const { return block[axis] * (axis == 0 ? elements : 1); }

  /// The blocks that cover the range.
  Extent<N> grid() const {
    Extent<N> blocks;
    for (int a = 0; a < N; ++a) blocks.sizes[a] = divide_up(range[a], span(a));
    return blocks;
  }

  /// It can lie outside the range.
  MEANFREE_INLINE Position index(const Position& of_block, const Position& thread, Index element) const {
    Position index;
    for (int a = 0; a < N; ++a) index[a] = of_block[a] * span(a) + thread[a];
    index[0] += element * block[0];
    return index;
  }
};

/// On `cpu`, a block is a task of some thousand indices. Elsewhere a thread has one index, and a block is as wide as
/// it can be, so that neighbouring threads touch neighbouring addresses.
template <int N>
WorkDivision<N> divide_work(DeviceKind kind, const Extent<N>& range) {
  WorkDivision<N> work{range, {}};
  Index room = kind == DeviceKind::cpu ? 8192 : 256;
  for (int a = 0; a < N; ++a) {
    Index size = 1;
    while (size < range[a] && size < (a == 2 ? std::min(room, most_threads_along_z) : room)) size *= 2;
    room /= size;
    work.block.sizes[a] = size;
    if (kind == DeviceKind::cpu && a == 0) {
      std::swap(work.block.sizes[0], work.elements);
      room = std::min(room, most_block_threads);
    }
  }
  return work;
}

/// The shape of a block kernel's launch.
struct Blocks {
  Index count = 0;
  Index threads = 0;
  Index shared_bytes = 0;  ///< For each block: the sum of `shared_bytes_of` its arrays.
};

template <class T>
constexpr Index shared_bytes_of(Index count) {
  return (count * static_cast<Index>(sizeof(T)) + 15) / 16 * 16;
}

/// Throws a KernelError for a launch that not every device could make.
void check_launch(std::string_view label, const Blocks& blocks);
void check_launch(std::string_view label, Index least_size, Index least_share, Index threads_along_z);

template <int N>
void check_launch(std::string_view label, const WorkDivision<N>& work) {
  const auto least = [](const Extent<N>& extent) {
    return *std::min_element(extent.sizes.begin(), extent.sizes.end());
  };
  check_launch(label, least(work.range), std::min(least(work.block), work.elements), N == 3 ? work.block[N - 1] : 1);
  check_launch(label, Blocks{work.grid().count(), work.block.count()});
}

/// The message for a block that takes more shared memory than it was given.
std::string shared_overflow(const char* array, Index taken, const Blocks& blocks);

/// Calls `kernel(x)`, `kernel(x, y)` or `kernel(x, y, z)`.
template <class Kernel, std::size_t N>
MEANFREE_INLINE void call_at(const Kernel& kernel, const std::array<Index, N>& index) {
  if constexpr (N == 1) kernel(index[0]);
  if constexpr (N == 2) kernel(index[0], index[1]);
  if constexpr (N == 3) kernel(index[0], index[1], index[2]);
}

}  // namespace meanfree
