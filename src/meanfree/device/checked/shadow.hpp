#pragma once

#include <vector>

#include "meanfree/device/checked/tracker.hpp"
#include "meanfree/device/device_info.hpp"

namespace meanfree::checked {

/// An array of the `checked` device, with who last touched each element. It outlives its buffer, without the
/// contents, so that a stale view still finds it.
class Shadow {
 public:
  /// The stamps of an element, by `Access`.
  using Marks = std::array<Stamp, 3>;
  static_assert(sizeof(Marks) == bytes_per_element);

  explicit Shadow(Tracker& tracker) : tracker_(tracker) {}

  /// All elements become unset, and hold NaN or -1.
  void reset(std::string name, Index size, Index element_bytes);
  void release();

  Index size() const { return std::ssize(marks_); }

  /// The address of element i for the running thread. Throws a KernelError if it may not have it.
  void* access(Index i, Access access);

  /// For the device's own copies and algorithms.
  std::byte* at(Index i) { return bytes_.data() + i * element_bytes_; }
  bool is_set(Index i) const { return marks_[i][static_cast<int>(Access::write)] != 0; }
  void mark(Index i, bool as_set);

  /// Throws a KernelError if a call would read an unset element.
  void require_set(Range range, std::string_view call) const;

  /// On `cpu` a buffer's two sides are one, and on a GPU they are not. These refuse what would show the difference.
  void note_mirrored(void* host);
  void discard();
  void require_host_is_current() const;
  void require_no_host_change() const;

 private:
  void note_change();
  [[noreturn]] void fail(Index i, Access access, std::string_view problem) const;
  [[noreturn]] void fail_for_race(Index i, Access access, Access earlier) const;

  Tracker& tracker_;
  std::string name_;
  Index element_bytes_ = 0;
  std::vector<std::byte> bytes_;
  std::vector<Marks> marks_;
  bool is_released_ = false;
  bool has_changed_ = false;  ///< Since the host side was the same.
  void* mirror_ = nullptr;    ///< The host side, for as long as it should be the same.
  Stamp compared_in_ = 0;     ///< The launch that last saw that it was.
};

}  // namespace meanfree::checked
