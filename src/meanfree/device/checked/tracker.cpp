#include "meanfree/device/checked/tracker.hpp"

#include <fmt/format.h>

#include "meanfree/device/device.hpp"

namespace meanfree::checked {

void Tracker::begin_launch(std::string_view label, bool has_blocks) {
  label_ = label;
  has_blocks_ = has_blocks;
  is_running_ = true;
  launch_start_ = phase_ += all_threads + 1;
}

std::string Tracker::describe_other(Stamp earlier) const {
  if (is_of_another_block(earlier)) return has_blocks_ ? "a thread of another block" : "the thread of another index";
  const Index thread = static_cast<Index>(earlier - phase_);
  return thread == all_threads ? "another thread of this block" : fmt::format("thread {} of this block", thread);
}

void Tracker::fail(const std::string& problem) const {
  if (!is_running_) throw KernelError("the host, outside any kernel: " + problem);
  const std::string who = !has_blocks_             ? fmt::format("at index {}", block_)
                          : thread_ == all_threads ? fmt::format("all threads of block {}", block_)
                                                   : fmt::format("thread {} of block {}", thread_, block_);
  throw KernelError(fmt::format("kernel '{}', {}: {}", label_, who, problem));
}

}  // namespace meanfree::checked
