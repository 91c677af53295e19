#include "meanfree/device/opencl/memory.hpp"

#include <bit>

namespace meanfree::opencl {

PiecedMemory::PiecedMemory(const Runtime& runtime, Index count, Index element_bytes, double largest_allocation)
    : Memory(element_bytes), queue_(runtime.queue) {
  // OpenCL has no empty buffers.
  count = std::max<Index>(count, 1);
  const auto most = static_cast<std::uint64_t>(largest_allocation) / element_bytes;
  piece_size_ = std::cmp_less_equal(count, most) ? count : static_cast<Index>(std::bit_floor(most));
  for (Index first = 0; first < count; first += piece_size_) {
    pieces_.emplace_back(runtime.context, CL_MEM_READ_WRITE, std::min(piece_size_, count - first) * element_bytes);
  }
}

template <class Visit>
void PiecedMemory::for_each_part(std::string_view doing, Range range, const Visit& visit) const {
  guarded(doing, [&] {
    for (Index first = range.begin, end = 0; first < range.end; first = end) {
      end = std::min(range.end, round_up(first + 1, piece_size_));
      visit(pieces_[first / piece_size_], first % piece_size_ * element_bytes, (end - first) * element_bytes,
            (first - range.begin) * element_bytes);
    }
  });
}

void PiecedMemory::write(Range range, const void* from) {
  for_each_part("copy to the device", range, [&](const cl::Buffer& piece, Index offset, Index bytes, Index done) {
    queue_.enqueueWriteBuffer(piece, CL_TRUE, offset, bytes, static_cast<const std::byte*>(from) + done);
  });
}

void PiecedMemory::read(Range range, void* to) const {
  for_each_part("copy to the host", range, [&](const cl::Buffer& piece, Index offset, Index bytes, Index done) {
    queue_.enqueueReadBuffer(piece, CL_TRUE, offset, bytes, static_cast<std::byte*>(to) + done);
  });
}

void PiecedMemory::copy(Range range, const Memory& from, Index first) {
  for_each_part("copy", range, [&](const cl::Buffer& target, Index offset, Index bytes, Index done) {
    const Range part{first + done / element_bytes, first + (done + bytes) / element_bytes};
    static_cast<const PiecedMemory&>(from).for_each_part(
        "copy", part, [&](const cl::Buffer& source, Index source_offset, Index part_bytes, Index part_done) {
          queue_.enqueueCopyBuffer(source, target, source_offset, offset + part_done, part_bytes);
        });
  });
}

}  // namespace meanfree::opencl
