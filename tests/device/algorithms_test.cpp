#include "meanfree/device/algorithms.hpp"

#include <numeric>
#include <random>

#include "support/devices.hpp"
#include "support/property.hpp"

namespace meanfree {
namespace {

using Algorithms = OnEachKind;

/// Whole numbers, so that every order of a sum gives the same. The sizes reach past several of the CPU's chunks.
template <class T>
std::vector<T> any_values(T least, T most) {
  std::mt19937_64 random(any_int(0, 1000));
  std::vector<T> values(any_int(0, 1 << any_int(0, 17)));
  using Whole = std::conditional_t<std::is_unsigned_v<T>, std::uint64_t, Index>;
  for (T& value : values) value = static_cast<T>(std::uniform_int_distribution<Whole>(least, most)(random));
  return values;
}

template <class T>
void check_reduce(Device& device) {
  check_property(12, [&] {
    const std::vector<T> values = any_values<T>(std::is_signed_v<T> ? -99 : 5, 99);
    const Buffer<T> buffer(device, "values", values);
    const std::span part = std::span(values).first(values.size() * any_int(1, 2) / 2);
    const Index count = std::ssize(part);
    RC_ASSERT(reduce(buffer, count, Reduction::sum) == std::accumulate(part.begin(), part.end(), T{0}));
    if (count == 0) return;
    RC_ASSERT(reduce(buffer, count, Reduction::min) == std::ranges::min(part));
    RC_ASSERT(reduce(buffer, count, Reduction::max) == std::ranges::max(part));
  });
}

TEST_P(Algorithms, Reduce) {
  check_reduce<float>(*device);
  check_reduce<double>(*device);
  check_reduce<std::int32_t>(*device);
  check_reduce<std::uint64_t>(*device);
}

TEST_P(Algorithms, ReduceKeepsANaN) {
  for (const Index place : {0, 40'000, 99'999}) {
    Buffer<float> buffer(*device, "values", 100'000);
    buffer.fill(1);
    buffer.fill({place, place + 1}, std::nanf(""));
    for (const Reduction reduction : {Reduction::sum, Reduction::min, Reduction::max}) {
      EXPECT_TRUE(std::isnan(reduce(buffer, buffer.size(), reduction)));
    }
  }
}

template <class T>
void check_scan(Device& device, T most) {
  check_property(12, [&] {
    std::vector<T> values = any_values<T>(-3, most);
    Buffer<T> buffer(device, "values", values);
    const Index count = std::max<Index>(buffer.size() - any_int(0, 2), 0);
    RC_ASSERT(exclusive_scan(buffer, count) == std::accumulate(values.begin(), values.begin() + count, T{0}));
    T sum = 0;
    for (Index i = 0; i < count; ++i) sum += std::exchange(values[i], sum);
    RC_ASSERT(buffer.read(buffer.all()) == values);
  });
}

TEST_P(Algorithms, Scan) {
  check_scan<std::int32_t>(*device, 1000);
  check_scan<std::int64_t>(*device, Index{1} << 40);
}

template <class Key, class T>
void check_sort(Device& device) {
  check_property(15, [&] {
    const std::vector<Key> keys = any_values<Key>(0, std::numeric_limits<Key>::max());
    const int bits = any_int(1, std::numeric_limits<Key>::digits);
    std::vector<T> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    Buffer<Key> key_buffer(device, "keys", keys);
    Buffer<T> order_buffer(device, "order", order);
    sort_by_key(key_buffer, order_buffer, key_buffer.size(), bits);

    std::ranges::stable_sort(order, {}, [&](T i) { return Key(keys[i] << (std::numeric_limits<Key>::digits - bits)); });
    RC_ASSERT(std::ranges::equal(order_buffer.to_host(), order));
    RC_ASSERT(std::ranges::equal(key_buffer.to_host(), order, {}, {}, [&](T i) { return keys[i]; }));
  });
}

TEST_P(Algorithms, SortByKeyIsStable) {
  check_sort<std::uint32_t, std::int32_t>(*device);
  check_sort<std::uint64_t, std::int64_t>(*device);
}

INSTANTIATE_TEST_SUITE_P(, Algorithms, testing::Values(DeviceKind::cpu, DeviceKind::checked, DeviceKind::cuda),
                         OnEachKind::name_of);

TEST(Reduce, GivesTheSameBitsOnAnyNumberOfThreads) {
  Cpu device;
  Buffer<float> values(device, "values", 300'000);
  for (int i = 0; float& value : values.host_to_fill()) value = std::sin(static_cast<float>(i++));
  cpu::set_threads(1);
  const float alone = reduce(values, values.size(), Reduction::sum);
  cpu::set_threads(3);
  EXPECT_EQ(reduce(values, values.size(), Reduction::sum), alone);
}

}  // namespace
}  // namespace meanfree
