#include "meanfree/pairs/sum_cpu.hpp"

#include <optional>

#include "meanfree/device/cpu/pages.hpp"

namespace meanfree::pairs {

void* scratch_of_thread(std::size_t bytes) {
  thread_local std::optional<cpu::Pages> pages;
  thread_local std::size_t size = 0;
  if (!pages || size < bytes) return pages.emplace(size = bytes).as<void>();
  return pages->as<void>();
}

}  // namespace meanfree::pairs
