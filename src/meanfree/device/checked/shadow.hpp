#pragma once

#include <vector>

#include "meanfree/device/checked/tracker.hpp"

namespace meanfree::checked {

/// An array of the `checked` device, with who last touched each element. It outlives its buffer, without the
/// contents, so that a stale view still finds it.
class Shadow {
 public:
  /// The stamps of an element, by `Access`.
  using Marks = std::array<Stamp, 3>;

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

  /// Throws a KernelError if `algorithm` would read an unset element.
  void require_set(Range range, std::string_view algorithm) const;

  void note_mirrored() { has_changed_ = false; }
  void require_mirrored() const;

 private:
  [[noreturn]] void fail(Index i, Access access, std::string_view problem) const;
  [[noreturn]] void fail_for_race(Index i, Access access, Access earlier) const;

  Tracker& tracker_;
  std::string name_;
  Index element_bytes_ = 0;
  std::vector<std::byte> bytes_;
  std::vector<Marks> marks_;
  bool is_released_ = false;
  bool has_changed_ = false;  ///< Since the host side was the same.
};

}  // namespace meanfree::checked
