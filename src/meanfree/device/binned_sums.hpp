#pragma once

#include "meanfree/device/buffer.hpp"

namespace meanfree {

/// Cuts bins of items into chunks, each of which a block sums. See `ChunkSums`.
struct Chunks {
  static constexpr Index most_threads = 128;

  /// The items of the bins follow each other.
  Chunks(const DeviceInfo& device, const std::vector<Index>& bin_sizes);

  Index threads;
  std::vector<std::array<Index, 2>> items;  ///< Of each chunk: the first, and one past the last.
  std::vector<Index> bins;
};

/// Where a kernel leaves sums of N numbers by chunk, for the host to add up by bin. The order is fixed, and no float64
/// is needed on the device. There is room for the sums of several launches, each in a slot.
template <class T, int N>
class BinnedSums {
 public:
  using Sum = std::array<T, N>;

  BinnedSums(Device& device, const std::string& name, const std::vector<Index>& bin_sizes, Index slots = 1)
      : plan_(device.info(), bin_sizes),
        chunks(device, name + " chunks", plan_.items),
        sums(device, name + " sums", slots * count()) {}

  Index threads() const { return plan_.threads; }

  /// Of chunks.
  Index count() const { return std::ssize(plan_.bins); }

  /// Calls `visit(slot, bin, sum)` for each chunk of the first slots.
  template <class Visit>
  void read(Index slots, const Visit& visit) const {
    const std::vector<Sum> all = sums.read({0, slots * count()});
    for (Index i = 0; i < std::ssize(all); ++i) visit(i / count(), plan_.bins[i % count()], all[i]);
  }

 private:
  Chunks plan_;

 public:
  Buffer<std::array<Index, 2>> chunks;
  Buffer<Sum> sums;
};

}  // namespace meanfree
