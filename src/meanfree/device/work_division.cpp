#include "meanfree/device/work_division.hpp"

#include <fmt/format.h>

#include "meanfree/device/device.hpp"

namespace meanfree {

namespace {

void require(std::string_view label, const char* what, Index given, Index least, Index most) {
  if (given >= least && given <= most) return;
  throw KernelError(fmt::format("kernel '{}' is launched with {} {}; give {} to {}", label, given, what, least, most));
}

}  // namespace

void check_launch(std::string_view label, const Blocks& blocks) {
  require(label, "threads in a block", blocks.threads, 1, most_block_threads);
  require(label, "blocks", blocks.count, 0, std::numeric_limits<std::int32_t>::max());
  require(label, "bytes of shared memory", blocks.shared_bytes, 0, most_shared_bytes);
}

void check_launch(std::string_view label, Index least_size, Index least_share, Index threads_along_z) {
  if (least_size < 0)
    throw KernelError(fmt::format("kernel '{}' is launched over a negative size, {}", label, least_size));
  require(label, "threads along an axis, or elements for each", least_share, 1, most_block_threads);
  require(label, "threads along z", threads_along_z, 1, most_threads_along_z);
}

std::string shared_overflow(const char* array, Index taken, const Blocks& blocks) {
  return fmt::format("with the shared array '{}' a block takes {} bytes, and its launch gives {}; raise shared_bytes",
                     array, taken, blocks.shared_bytes);
}

}  // namespace meanfree
