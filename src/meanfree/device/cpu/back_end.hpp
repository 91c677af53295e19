#pragma once

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/device/direct_view.hpp"
#include "meanfree/device/per_thread.hpp"
#include "meanfree/device/work_division.hpp"

namespace meanfree {
namespace cpu {

DeviceInfo describe();

/// One CPU thread plays all threads of a block, one after another.
class Block {
 public:
  Block(const Blocks& blocks, Index index, std::byte* shared) : blocks_(blocks), index_(index), shared_(shared) {}

  Index index() const { return index_; }
  Index threads() const { return blocks_.threads; }
  void barrier() const {}
  void check_is_running(Index /*thread*/) const {}

  template <class Body>
  void for_each_thread(const Body& body) const {
    for (Index thread = 0; thread < blocks_.threads; ++thread) body(thread);
  }

  template <class T>
  DirectView<DeviceKind::cpu, T> shared(const char* name, Index count) {
    return {static_cast<T*>(take(name, shared_bytes_of<T>(count))), count};
  }

 private:
  void* take(const char* name, Index bytes);

  Blocks blocks_;
  Index index_;
  std::byte* shared_;
  Index taken_ = 0;
};

}  // namespace cpu

/// Runs kernels on all cores, and leaves the loop along the first axis to the compiler's vectoriser.
class Cpu final : public Device {
 public:
  static constexpr DeviceKind kind = DeviceKind::cpu;
  static constexpr bool is_built = true;
  using Block = cpu::Block;
  template <class T>
  using Scalar = T;
  template <class T>
  using View = DirectView<kind, T>;
  template <class T>
  using PerThread = ValueByThread<Block, T>;

  explicit Cpu(DeviceInfo info = cpu::describe()) : Device(std::move(info)) {}

  std::unique_ptr<Memory> allocate(const std::string& name, Index count, Index element_bytes) override;

  template <bool IsChosen, int N, class Kernel>
  void run(std::string_view /*label*/, const WorkDivision<N>& work, const Kernel& kernel) {
    const Extent<N> grid = work.grid();
    cpu::parallel_for(
        grid.count(),
        [&](Index number) {
          const auto corner = work.index(grid.position(number), {}, 0);
          Extent<N> box;
          for (int a = 0; a < N; ++a) box.sizes[a] = std::min(work.span(a), work.range[a] - corner[a]);
          for (Index first = 0; first < box.count(); first += box[0]) {
            auto start = box.position(first);
            for (int a = 0; a < N; ++a) start[a] += corner[a];
            run_row(kernel, start, box[0]);
          }
        },
        cpu::Taking::by_shares);
  }

  template <class Kernel>
  void run(std::string_view /*label*/, const Blocks& blocks, const Kernel& kernel) {
    const Index per_task = divide_up(blocks.count, 16 * Index{cpu::threads()});
    cpu::parallel_ranges(blocks.count, per_task, [&](Range range) {
      std::vector<std::byte> shared(blocks.shared_bytes);
      for (Index index = range.begin; index < range.end; ++index) {
        Block block(blocks, index, shared.data());
        kernel(block);
      }
    });
  }

 private:
  /// No store can change a copy of the kernel, so its members stay in registers.
  template <class Kernel, std::size_t N>
  [[gnu::flatten, gnu::noinline]] static void run_row(const Kernel kernel, std::array<Index, N> index, Index length) {
    const Range row{index[0], index[0] + length};
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (Index x = row.begin; x < row.end; ++x) {
      index[0] = x;
      call_at(kernel, index);
    }
  }
};

}  // namespace meanfree
