#pragma once

#include <deque>
#include <random>

#include "meanfree/device/checked/view.hpp"
#include "meanfree/device/per_thread.hpp"
#include "meanfree/device/work_division.hpp"

namespace meanfree {
namespace checked {

DeviceInfo describe();

/// Calls `visit(i)` for each i below `count`, in an order that differs from call to call.
void in_any_order(Index count, std::minstd_rand& random, const std::function<void(Index)>& visit);

class Block {
 public:
  Block(Tracker& tracker, std::minstd_rand& random, const Blocks& blocks)
      : tracker_(tracker), random_(random), blocks_(blocks) {}

  Index index() const { return tracker_.block(); }
  Index threads() const { return blocks_.threads; }
  void barrier() const;
  void for_each_thread(const std::function<void(Index)>& body) const;
  void check_is_running(Index thread) const;

  template <class T>
  View<T> shared(const char* name, Index count) {
    return View<T>(take(name, count, sizeof(T), shared_bytes_of<T>(count)));
  }

 private:
  void require_all_threads(const std::string& what) const;
  Shadow& take(const char* name, Index count, Index element_bytes, Index bytes);

  Tracker& tracker_;
  std::minstd_rand& random_;
  Blocks blocks_;
  std::deque<Shadow> shared_;
  Index taken_ = 0;
};

}  // namespace checked

/// Runs the kernels of `Cuda` on one CPU thread, with blocks and threads in shuffled order. It throws a KernelError at
/// the first access that would go wrong on a GPU, whatever the order there.
class Checked final : public Device {
 public:
  static constexpr DeviceKind kind = DeviceKind::checked;
  static constexpr bool is_built = true;
  using Block = checked::Block;
  template <class T>
  using Scalar = T;
  template <class T>
  using View = checked::View<T>;
  template <class T>
  using PerThread = ValueByThread<Block, T>;

  explicit Checked(DeviceInfo info = checked::describe()) : Device(std::move(info)) {}

  std::unique_ptr<Memory> allocate(const std::string& name, Index count, Index element_bytes) override;

  checked::Tracker& tracker() { return tracker_; }

  template <bool IsChosen, int N, class Kernel>
  void run(std::string_view label, const WorkDivision<N>& work, const Kernel& kernel) {
    const Extent<N> grid = work.grid();
    run_blocks(label, false, grid.count(), [&](Index block) {
      checked::in_any_order(work.block.count(), random_, [&](Index thread) {
        for (Index element = 0; element < work.elements; ++element) {
          const auto index = work.index(grid.position(block), work.block.position(thread), element);
          if (!work.range.contains(index)) continue;
          tracker_.begin_block(work.range.linear(index));
          call_at(kernel, index);
        }
      });
    });
  }

  template <class Kernel>
  void run(std::string_view label, const Blocks& blocks, const Kernel& kernel) {
    run_blocks(label, true, blocks.count, [&](Index index) {
      tracker_.begin_block(index);
      Block block(tracker_, random_, blocks);
      kernel(block);
    });
  }

 private:
  void run_blocks(std::string_view label, bool has_blocks, Index count, const std::function<void(Index)>& run_block);

  checked::Tracker tracker_;
  std::minstd_rand random_;
  std::deque<checked::Shadow> shadows_;
};

}  // namespace meanfree
