#include "meanfree/device/cpu/back_end.hpp"

#include <fmt/format.h>

#include <cstring>
#include <optional>

#include "meanfree/device/cpu/pages.hpp"

namespace meanfree {
namespace {

constexpr Index task_bytes = 4 << 20;

class CpuMemory final : public Memory {
 public:
  CpuMemory(Index count, Index element_bytes) : Memory(element_bytes) {
    if (count * element_bytes >= task_bytes) {
      data_ = large_.emplace(count * element_bytes).as<std::byte>();
    } else {
      small_.resize(divide_up(count * element_bytes, sizeof(Line)));
      data_ = reinterpret_cast<std::byte*>(small_.data());
    }
  }

  void write(Range range, const void* from) override { move(at(range.begin), from, range.size()); }
  void read(Range range, void* to) const override { move(to, at(range.begin), range.size()); }
  void copy(Range range, const Memory& from, Index first) override {
    write(range, static_cast<const CpuMemory&>(from).at(first));
  }
  bool try_to_clear(Range range) override {
    cpu::parallel_ranges(range.size() * element_bytes, task_bytes,
                         [&](Range part) { std::memset(at(range.begin) + part.begin, 0, part.size()); });
    return true;
  }
  void* address() const override { return data_; }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  std::byte* at(Index i) const { return data_ + i * element_bytes; }

  void move(void* to, const void* from, Index count) const {
    const Index bytes = count * element_bytes;
    const Index parts = bytes < task_bytes / 16 ? 1 : cpu::threads();
    const auto move_part = [&](Index part) {
      const Index first = part * bytes / parts;
      std::memmove(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                   (part + 1) * bytes / parts - first);
    };
    cpu::parallel_for(bytes > 0 ? parts : 0, move_part, cpu::Taking::by_shares);
  }

  std::optional<cpu::Pages> large_;
  std::vector<Line> small_;
  std::byte* data_;
};

}  // namespace

DeviceInfo cpu::describe() {
  return {.kind = DeviceKind::cpu,
          .description = fmt::format("{} thread{}", threads(), threads() == 1 ? "" : "s"),
          .memory = memory_limit()};
}

void* cpu::Block::take(const char* name, Index bytes) {
  taken_ += bytes;
  if (taken_ > blocks_.shared_bytes) throw KernelError(shared_overflow(name, taken_, blocks_));
  return shared_ + taken_ - bytes;
}

std::unique_ptr<Memory> Cpu::allocate(const std::string& name, Index count, Index element_bytes) {
  const auto bytes = static_cast<double>(count * element_bytes);
  if (bytes > info().memory) fail_to_allocate(name, bytes, info().memory);
  if (bytes >= task_bytes) {
    // Linux grants more than it has, and kills the process later. A rank may take what the others leave of their
    // shares.
    const double room = std::max(info().memory * cpu::machine_share().count - cpu::resident_memory(), 0.0);
    if (bytes > room) fail_to_allocate(name, bytes, room);
  }
  return std::make_unique<CpuMemory>(count, element_bytes);
}

}  // namespace meanfree
