#include "meanfree/device/work_division.hpp"

#include <fmt/format.h>

#include "meanfree/device/device.hpp"

namespace meanfree {

void check_launch(std::string_view label, const Blocks& blocks) {
  const auto require = [&](const char* what, Index given, Index least, Index most) {
    if (given >= least && given <= most) return;
    throw KernelError(
        fmt::format("kernel '{}' is launched with {} {}; give {} to {}", label, given, what, least, most));
  };
  require("threads in a block", blocks.threads, 1, most_block_threads);
  require("blocks", blocks.count, 0, std::numeric_limits<std::int32_t>::max());
  require("bytes of shared memory", blocks.shared_bytes, 0, most_shared_bytes);
}

void check_launch(std::string_view label, Index least_size, Index least_share) {
  if (least_size < 0)
    throw KernelError(fmt::format("kernel '{}' is launched over a negative size, {}", label, least_size));
  if (least_share < 1) {
    throw KernelError(
        fmt::format("kernel '{}' is launched with {} threads along an axis or elements for each; give 1 or more", label,
                    least_share));
  }
}

std::string shared_overflow(const char* array, Index taken, const Blocks& blocks) {
  return fmt::format("with the shared array '{}' a block takes {} bytes, and its launch gives {}; raise shared_bytes",
                     array, taken, blocks.shared_bytes);
}

}  // namespace meanfree
