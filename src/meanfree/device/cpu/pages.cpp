#include "meanfree/device/cpu/pages.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <memory>
#include <new>

#include "meanfree/device/cpu/machine.hpp"

namespace meanfree::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

Pages::Pages(std::size_t bytes)
    : bytes_(bytes + 2 * huge_page),
      mapping_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      data_(mapping_) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  // What the set-up has freed would otherwise count towards the peak.
  if (!in_parallel()) malloc_trim(0);
  std::size_t space = bytes_;
  std::align(huge_page, bytes, data_, space);
  madvise(data_, space, MADV_HUGEPAGE);
}

Pages::~Pages() { munmap(mapping_, bytes_); }

}  // namespace meanfree::cpu
