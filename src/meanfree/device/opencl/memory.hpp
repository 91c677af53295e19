#pragma once

#include "meanfree/device/opencl/runtime.hpp"

namespace meanfree::opencl {

/// An array in as many allocations as the device's largest one makes necessary.
/// It is filled by copies, since NVIDIA's clEnqueueFillBuffer fails on a buffer of many gigabytes.
class PiecedMemory final : public Memory {
 public:
  PiecedMemory(const Runtime& runtime, Index count, Index element_bytes, double largest_allocation);

  const std::vector<cl::Buffer>& pieces() const { return pieces_; }

  /// In elements. With more than one piece, it is a power of two.
  Index piece_size() const { return piece_size_; }

  void write(Range range, const void* from) override;
  void read(Range range, void* to) const override;
  void copy(Range range, const Memory& from, Index first) override;

 private:
  /// Calls `visit(piece, offset in it, bytes, offset in the range)` for the parts of a range.
  template <class Visit>
  void for_each_part(std::string_view doing, Range range, const Visit& visit) const;

  cl::CommandQueue queue_;
  Index piece_size_;
  std::vector<cl::Buffer> pieces_;
};

}  // namespace meanfree::opencl
