#include "meanfree/device/checked/back_end.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "meanfree/device/cpu/machine.hpp"

namespace meanfree {
namespace checked {
namespace {

class CheckedMemory final : public Memory {
 public:
  CheckedMemory(Shadow& shadow, Index element_bytes) : Memory(element_bytes), shadow(shadow) {}
  ~CheckedMemory() override { shadow.release(); }

  void write(Range range, const void* from) override {
    mark_set(range);
    std::memcpy(shadow.at(range.begin), from, range.size() * element_bytes);
  }

  void read(Range range, void* to) const override {
    shadow.require_set(range, "read");
    std::memcpy(to, shadow.at(range.begin), range.size() * element_bytes);
  }

  void copy(Range range, const Memory& from, Index first) override {
    Shadow& source = static_cast<const CheckedMemory&>(from).shadow;
    source.require_no_host_change();
    std::memcpy(shadow.at(range.begin), source.at(first), range.size() * element_bytes);
    for (Index i = 0; i < range.size(); ++i) shadow.mark(range.begin + i, source.is_set(first + i));
  }

  bool try_to_clear(Range range) override {
    std::memset(shadow.at(range.begin), 0, range.size() * element_bytes);
    mark_set(range);
    return true;
  }

  void mirror_to(Range all, void* host) override {
    std::memcpy(host, shadow.at(0), all.size() * element_bytes);
    shadow.note_mirrored(host);
  }

  void mirror_from(Range all, void* host) override {
    shadow.require_host_is_current();
    shadow.note_mirrored(nullptr);
    write(all, host);
    shadow.note_mirrored(host);
  }

  void note_host_use(bool is_for_filling) override {
    is_for_filling ? shadow.discard() : shadow.require_host_is_current();
  }

  Shadow& shadow;

 private:
  void mark_set(Range range) {
    for (Index i = range.begin; i < range.end; ++i) shadow.mark(i, true);
  }
};

}  // namespace

DeviceInfo describe() {
  return {.kind = DeviceKind::checked,
          .description = "a GPU's kernels on one CPU thread, with every access checked",
          .memory = cpu::memory_limit()};
}

Shadow& shadow_of(const BufferBase& buffer) {
  return static_cast<CheckedMemory&>(buffer.memory(DeviceKind::checked)).shadow;
}

void in_any_order(Index count, std::minstd_rand& random, const std::function<void(Index)>& visit) {
  // Steps that have no factor in common with the count reach every number once.
  std::uniform_int_distribution<Index> any(0, count - 1);
  Index step = any(random);
  while (std::gcd(step, count) != 1) ++step;
  for (Index done = 0, i = any(random); done < count; ++done, i = (i + step) % count) visit(i);
}

void Block::barrier() const {
  require_all_threads("meets a barrier");
  tracker_.pass_barrier();
}

void Block::for_each_thread(const std::function<void(Index)>& body) const {
  require_all_threads("calls for_each_thread");
  in_any_order(blocks_.threads, random_, [&](Index thread) {
    tracker_.set_thread(thread);
    body(thread);
  });
  tracker_.set_thread(Tracker::all_threads);
}

void Block::check_is_running(Index thread) const {
  if (thread != tracker_.thread()) {
    tracker_.fail(fmt::format("uses the PerThread value of thread {}; pass it through shared memory", thread));
  }
}

void Block::require_all_threads(const std::string& what) const {
  if (tracker_.thread() != Tracker::all_threads) tracker_.fail(what + " within for_each_thread; move that outside");
}

Shadow& Block::take(const char* name, Index count, Index element_bytes, Index bytes) {
  require_all_threads("takes shared memory");
  taken_ += bytes;
  if (taken_ > blocks_.shared_bytes) tracker_.fail(shared_overflow(name, taken_, blocks_));
  Shadow& shadow = shared_.emplace_back(tracker_);
  shadow.reset(name, count, element_bytes);
  return shadow;
}

}  // namespace checked

std::unique_ptr<Memory> Checked::allocate(const std::string& name, Index count, Index element_bytes) {
  const double bytes = static_cast<double>(count) * static_cast<double>(element_bytes + checked::bytes_per_element);
  if (bytes > info().memory) fail_to_allocate(name, bytes, info().memory);
  checked::Shadow& shadow = shadows_.emplace_back(tracker_);
  shadow.reset(name, count, element_bytes);
  return std::make_unique<checked::CheckedMemory>(shadow, element_bytes);
}

void Checked::run_blocks(std::string_view label, bool has_blocks, Index count,
                         const std::function<void(Index)>& run_block) {
  tracker_.begin_launch(label, has_blocks);
  const std::unique_ptr<checked::Tracker, void (*)(checked::Tracker*)> end_launch(
      &tracker_, [](checked::Tracker* tracker) { tracker->end_launch(); });
  checked::in_any_order(count, random_, run_block);
}

}  // namespace meanfree
