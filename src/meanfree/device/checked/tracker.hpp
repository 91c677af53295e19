#pragma once

#include <functional>
#include <string>

#include "meanfree/base/vec.hpp"

namespace meanfree::checked {

enum class Access : std::uint8_t { read, write, atomic };

/// Who touched an element: the phase in the upper bits, and the thread in the lower. 0 is nobody.
/// Phases are numbered through all launches. A new one begins with each block and after each barrier.
using Stamp = std::uint64_t;

/// Follows which thread is running, and knows which earlier accesses a GPU might not have finished by then.
class Tracker {
 public:
  /// Stands for the code outside `for_each_thread`, which all threads run, and for several threads in a stamp.
  static constexpr Index all_threads = 2047;

  void begin_launch(std::string_view label, bool has_blocks);
  void end_launch() { is_running_ = false; }

  /// In a range kernel, each index counts as a block of one thread.
  void begin_block(Index block) {
    block_ = block;
    block_start_ = phase_ += all_threads + 1;
    thread_ = has_blocks_ ? all_threads : 0;
  }
  void set_thread(Index thread) { thread_ = thread; }
  void pass_barrier() { phase_ += all_threads + 1; }

  bool is_running() const { return is_running_; }
  Index block() const { return block_; }
  Index thread() const { return thread_; }
  Stamp launch() const { return launch_start_; }
  Stamp stamp() const { return phase_ + thread_; }

  bool is_of_another_block(Stamp earlier) const { return earlier >= launch_start_ && earlier < block_start_; }
  bool is_of_another_thread(Stamp earlier) const {
    return earlier >= phase_ && (earlier != stamp() || thread_ == all_threads);
  }
  bool races_with(Stamp earlier) const { return is_of_another_block(earlier) || is_of_another_thread(earlier); }

  /// The one stamp that races with all that `earlier` or the running thread races with.
  Stamp joined(Stamp earlier) const {
    return is_of_another_block(earlier) ? earlier : is_of_another_thread(earlier) ? phase_ + all_threads : stamp();
  }

  /// "thread 3 of the same block"
  std::string describe_other(Stamp earlier) const;

  /// Throws a KernelError: "kernel 'sum', thread 3 of block 7: " and the problem.
  [[noreturn]] void fail(const std::string& problem) const;

  const std::string& label() const { return label_; }

  /// If set, it is told of each access by a kernel.
  std::function<void(const std::string& buffer, Index element, Access access)> observer;

 private:
  std::string label_;
  bool is_running_ = false;
  bool has_blocks_ = false;
  Index block_ = 0;
  Index thread_ = 0;
  Stamp phase_ = all_threads + 1;
  Stamp block_start_ = 0;
  Stamp launch_start_ = 0;
};

}  // namespace meanfree::checked
