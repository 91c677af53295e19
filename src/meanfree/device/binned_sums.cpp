#include "meanfree/device/binned_sums.hpp"

#include <bit>
#include <numeric>

namespace meanfree {

Chunks::Chunks(const DeviceInfo& device, const std::vector<Index>& bin_sizes)
    : threads(static_cast<Index>(std::bit_floor<std::uint64_t>(std::min(most_threads, device.most_threads)))) {
  // Enough blocks to fill a GPU come first. A thread's own sum stays short, which keeps its rounding small.
  const Index total = std::reduce(bin_sizes.begin(), bin_sizes.end());
  const Index size = threads * std::clamp<Index>(total / (4096 * threads), 1, 64);
  for (Index bin = 0, first = 0; bin < std::ssize(bin_sizes); ++bin) {
    for (const Index end = first + bin_sizes[bin]; first < end; first = items.back()[1]) {
      items.push_back({first, std::min(first + size, end)});
      bins.push_back(bin);
    }
  }
}

}  // namespace meanfree
