#include "meanfree/device/checked/shadow.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "meanfree/device/device.hpp"

namespace meanfree::checked {
namespace {

/// Earlier than every launch.
constexpr Stamp from_host = 1;

}  // namespace

void Shadow::reset(std::string name, Index size, Index element_bytes) {
  name_ = std::move(name);
  element_bytes_ = element_bytes;
  bytes_.assign(size * element_bytes, std::byte{0xff});
  marks_.assign(size, {});
}

void Shadow::release() {
  bytes_ = std::vector<std::byte>();
  marks_ = std::vector<Marks>();
  is_released_ = true;
  mirror_ = nullptr;
}

void* Shadow::access(Index i, Access access) {
  if (!tracker_.is_running()) fail(i, access, "which is device memory; copy it with to_host, read or write");
  if (i < 0 || i >= size()) {
    fail(i, access,
         is_released_ ? "through a stale view: the buffer was resized or destroyed; take a new view"
                      : fmt::format("which is out of range: there are {} elements", size()));
  }
  if (access != Access::read && tracker_.thread() == Tracker::all_threads) {
    fail(i, access, "all at once; do that in one thread, within for_each_thread");
  }
  if (mirror_ != nullptr && std::exchange(compared_in_, tracker_.launch()) != tracker_.launch())
    require_no_host_change();
  Marks& marks = marks_[i];
  for (const Access earlier : {Access::write, Access::read, Access::atomic}) {
    const bool conflicts = earlier != access || access == Access::write;
    if (conflicts && tracker_.races_with(marks[static_cast<int>(earlier)])) fail_for_race(i, access, earlier);
  }
  if (access != Access::write && !is_set(i)) {
    fail(i, access, "which is unset; fill it, write it or copy it to the device first, with a barrier if it is shared");
  }
  Stamp& own = marks[static_cast<int>(access)];
  own = tracker_.joined(own);
  if (access != Access::read) note_change();
  if (tracker_.observer) tracker_.observer(name_, i, access);
  return at(i);
}

void Shadow::mark(Index i, bool as_set) {
  marks_[i] = {0, as_set ? from_host : 0, 0};
  note_change();
}

void Shadow::require_set(Range range, std::string_view call) const {
  require_no_host_change();
  for (Index i = range.begin; i < range.end; ++i) {
    if (!is_set(i))
      throw KernelError(fmt::format("'{}' reads index {} of buffer '{}', which is unset", call, i, name_));
  }
}

void Shadow::note_mirrored(void* host) {
  mirror_ = host;
  has_changed_ = false;
}

void Shadow::note_change() {
  // A span of the host side that was kept now shows NaN.
  if (mirror_ != nullptr) std::memset(std::exchange(mirror_, nullptr), 0xff, bytes_.size());
  has_changed_ = true;
}

void Shadow::discard() {
  note_change();
  reset(name_, size(), element_bytes_);
  has_changed_ = false;
}

void Shadow::require_host_is_current() const {
  if (!has_changed_) return;
  tracker_.fail(fmt::format(
      "uses the host side of buffer '{}', whose device side has changed; take it from to_host or host_to_fill", name_));
}

void Shadow::require_no_host_change() const {
  if (mirror_ == nullptr) return;
  const auto differs = std::mismatch(bytes_.begin(), bytes_.end(), static_cast<const std::byte*>(mirror_)).first;
  if (differs == bytes_.end()) return;
  tracker_.fail(fmt::format("uses buffer '{}', whose index {} has changed on the host side alone; call to_device first",
                            name_, (differs - bytes_.begin()) / element_bytes_));
}

void Shadow::fail(Index i, Access access, std::string_view problem) const {
  constexpr std::array verbs = {"reads", "writes", "atomically updates"};
  tracker_.fail(fmt::format("{} index {} of buffer '{}', {}", verbs[static_cast<int>(access)], i, name_, problem));
}

void Shadow::fail_for_race(Index i, Access access, Access earlier) const {
  constexpr std::array verbs = {"read", "wrote", "atomically updated"};
  const Stamp stamp = marks_[i][static_cast<int>(earlier)];
  fail(i, access,
       fmt::format("which {} {}: a race; {}, or use an atomic in both", tracker_.describe_other(stamp),
                   verbs[static_cast<int>(earlier)],
                   tracker_.is_of_another_block(stamp) ? "part them into two launches" : "put a barrier between them"));
}

}  // namespace meanfree::checked
