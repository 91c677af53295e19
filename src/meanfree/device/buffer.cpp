#include "meanfree/device/buffer.hpp"

#include <fmt/format.h>

namespace meanfree {

BufferBase::BufferBase(Device& device, std::string name, Index size, Index element_bytes)
    : device_(&device), name_(std::move(name)), size_(size), element_bytes_(element_bytes), memory_(allocate(size)) {}

std::unique_ptr<Memory> BufferBase::allocate(Index size) const {
  if (size < 0 || size > (Index{1} << 60) / element_bytes_) {
    throw KernelError(fmt::format("buffer '{}' cannot have {} elements", name_, size));
  }
  return device_->allocate(name_, size, element_bytes_);
}

Memory& BufferBase::memory(DeviceKind kind) const {
  if (kind != device_->info().kind) {
    throw KernelError(fmt::format("buffer '{}' is on {}, and is used on {}", name_, device_->info().name(),
                                  device_kind_names[static_cast<int>(kind)]));
  }
  return *memory_;
}

void BufferBase::check(Range range) const {
  if (range.begin < 0 || range.end < range.begin || range.end > size_) {
    throw KernelError(fmt::format("buffer '{}' has {} elements, and is asked for those from {} to before {}", name_,
                                  size_, range.begin, range.end));
  }
}

void BufferBase::write(Range range, const void* from) {
  check(range);
  if (!range.empty()) device_->labelled("copy to the device", [&] { memory_->write(range, from); });
}

void BufferBase::read(Range range, void* to) const {
  check(range);
  if (!range.empty()) device_->labelled("copy to the host", [&] { memory_->read(range, to); });
}

void BufferBase::copy(Index to, const BufferBase& from, Range range) {
  const Range target{to, to + range.size()};
  from.check(range);
  check(target);
  if (from.device_ != device_ || (&from == this && !target.clipped(range).empty())) {
    throw KernelError(fmt::format(
        "a copy from buffer '{}' to '{}' must stay on one device, and must not overlap itself", from.name_, name_));
  }
  if (!range.empty()) device_->labelled("copy", [&] { memory_->copy(target, *from.memory_, range.begin); });
}

void BufferBase::fill(Range range, const void* value) {
  check(range);
  if (range.empty()) return;
  const auto* bytes = static_cast<const char*>(value);
  device_->labelled("fill", [&] {
    if (std::count(bytes, bytes + element_bytes_, 0) == element_bytes_ && memory_->try_to_clear(range)) return;
    memory_->write({range.begin, range.begin + 1}, value);
    for (Index done = 1; done < range.size(); done *= 2) {
      memory_->copy(Range{range.begin + done, range.begin + 2 * done}.clipped(range), *memory_, range.begin);
    }
  });
}

void BufferBase::resize(Index size) {
  std::unique_ptr<Memory> resized = allocate(size);
  if (const Range kept{0, std::min(size, size_)}; !kept.empty()) resized->copy(kept, *memory_, 0);
  memory_ = std::move(resized);
  size_ = size;
  host_ = {};
}

void* BufferBase::host_side() {
  if (has_one_side()) return memory_->address();
  host_.resize(size_ * element_bytes_);
  return host_.data();
}

void* BufferBase::host(bool is_for_filling) {
  memory_->note_host_use(is_for_filling);
  return host_side();
}

void* BufferBase::to_host() {
  if (!has_one_side() && size_ > 0)
    device_->labelled("copy to the host", [&] { memory_->mirror_to(all(), host_side()); });
  return host_side();
}

void BufferBase::to_device() {
  if (!has_one_side() && size_ > 0)
    device_->labelled("copy to the device", [&] { memory_->mirror_from(all(), host_side()); });
}

}  // namespace meanfree
