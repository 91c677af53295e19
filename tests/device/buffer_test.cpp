#include <numeric>

#include "meanfree/device/cpu/machine.hpp"
#include "support/devices.hpp"
#include "support/property.hpp"

namespace meanfree {
namespace {

using Buffers = OnEachKind;

/// Of an odd size, which no device fills or aligns by itself.
using Item = std::array<std::int16_t, 3>;

Range any_range(Index size) {
  const int begin = any_int(0, static_cast<int>(size));
  return {begin, any_int(begin, static_cast<int>(size))};
}

TEST_P(Buffers, BehaveAsAVectorDoes) {
  DeviceInfo info = device->info();
  info.largest_allocation = 100;
  const std::unique_ptr<Device> limited = open_device(info);
  check_property(40, [&] {
    std::vector<Item> model(any_int(0, 300), Item{1, 2, 3});
    Buffer<Item> buffer(*limited, "items", model);
    for (std::int16_t turn = 0; turn < 12; ++turn) {
      const Range range = any_range(buffer.size());
      std::vector<Item> values(range.size());
      for (std::int16_t i = 0; Item & value : values) value = {turn, i++, -1};
      const int action = any_int(0, 4);
      if (action == 0) {
        buffer.write(range.begin, values);
      } else if (action == 1) {
        Buffer<Item> other(*limited, "other", range.size() + 7);
        other.write(7, values);
        buffer.copy(range.begin, other, {7, other.size()});
      } else if (action == 2) {
        const Item value = any_int(0, 1) == 0 ? Item{} : Item{0, turn, 9};
        std::ranges::fill(values, value);
        buffer.fill(range, value);
      } else if (action == 3) {
        std::ranges::copy(values, buffer.to_host().begin() + range.begin);
        buffer.to_device();
      }
      if (action < 4) {
        std::ranges::copy(values, model.begin() + range.begin);
      } else {
        const Index kept = buffer.size();
        model.resize(any_int(0, 300));
        buffer.resize(std::ssize(model));
        buffer.fill({std::min(kept, buffer.size()), buffer.size()}, {});
      }
      RC_ASSERT(buffer.read(buffer.all()) == model);
    }
  });
}

TEST_P(Buffers, RefuseRangesOutsideThem) {
  Buffer<int> buffer(*device, "counts", 10);
  EXPECT_TRUE(says(fault([&] { buffer.fill({5, 11}, 0); }), {"'counts' has 10 elements", "from 5 to before 11"}));
  EXPECT_TRUE(says(fault([&] { buffer.read({-1, 3}); }), {"'counts'", "from -1"}));
  EXPECT_TRUE(says(fault([&] { buffer.copy(2, buffer, {0, 5}); }), {"overlap"}));
  EXPECT_TRUE(says(fault([&] { buffer.resize(-4); }), {"'counts' cannot have -4 elements"}));
  EXPECT_EQ(buffer.size(), 10);
}

TEST_P(Buffers, ThatDoNotFitAreNamedAndLeaveTheDeviceUsable) {
  try {
    const Buffer<double> buffer(*device, "far too much", Index{1} << 42);
    FAIL() << "allocated";
  } catch (const RunError& error) {
    EXPECT_TRUE(says(error.what(), {"out of memory", device->info().kind_name(), "'far too much'", "TiB"}));
  }
  Buffer<int> small(*device, "small", 2);
  small.fill(7);
  EXPECT_EQ(small.read(small.all()), (std::vector{7, 7}));
}

TEST(CpuBuffers, ThatOnlyFitAloneAreRefusedBeforeTheSystemKillsTheProcess) {
  constexpr Index bytes = 100 << 20;
  DeviceInfo info = find_device("cpu");
  info.memory = cpu::resident_memory() + 1.6 * bytes;
  const std::unique_ptr<Device> device = open_device(info);
  Buffer<char> first(*device, "first", bytes);
  first.fill(1);
  EXPECT_THROW(Buffer<char>(*device, "second", bytes), RunError);
}

INSTANTIATE_TEST_SUITE_P(, Buffers,
                         testing::Values(DeviceKind::cpu, DeviceKind::checked, DeviceKind::cuda, DeviceKind::opencl),
                         OnEachKind::name_of);

}  // namespace
}  // namespace meanfree
