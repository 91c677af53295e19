#include <numeric>
#include <random>

#include "meanfree/device/kernel.hpp"
#include "support/devices.hpp"

namespace meanfree {
namespace {

template <class On>
using Launch = OnBackEnd<On>;
TYPED_TEST_SUITE(Launch, LaunchingBackEnds, BackEndNames);

template <class On, int N>
struct MarkIndex {
  Extent<N> range;
  View<On, Index> marks;

  template <class... Coordinate>
  MEANFREE_KERNEL void operator()(Coordinate... coordinates) const {
    const Index number = range.linear({coordinates...});
    marks[number] += number + 1;
  }
};

template <int N, class On>
void check_each_index_comes_once(On& on) {
  std::mt19937 random(N);
  const auto any = [&](Index least, Index most) { return std::uniform_int_distribution<Index>(least, most)(random); };
  for (int trial = 0; trial < 30; ++trial) {
    WorkDivision<N> work{{}, {}, any(1, 5)};
    for (int a = 0; a < N; ++a) {
      work.range.sizes[a] = any(trial < 2 ? 0 : 1, any(0, 1) == 0 ? 3 : N == 1 ? 40'000 : N == 2 ? 300 : 40);
      work.block.sizes[a] = any(1, 10);
    }
    Buffer<Index> marks(on, "marks", work.range.count());
    marks.fill(0);
    launch(on, "given", work, MarkIndex<On, N>{work.range, marks});
    launch(on, "chosen", work.range, MarkIndex<On, N>{work.range, marks});
    for (Index i = 0; const Index mark : marks.to_host()) {
      ASSERT_EQ(work.range.linear(work.range.position(i)), i);
      ASSERT_EQ(mark, 2 * ++i);
    }
  }
}

TYPED_TEST(Launch, GivesEachIndexOnce) {
  check_each_index_comes_once<1>(this->on());
  check_each_index_comes_once<2>(this->on());
  check_each_index_comes_once<3>(this->on());
}

TYPED_TEST(Launch, TakesAxesLongerThanThoseOfCudasGrid) {
  const Extent range{1, 1, 128 * 66'000};
  if (TypeParam::kind == DeviceKind::checked) GTEST_SKIP() << "too large for checked";
  Buffer<Index> marks(this->on(), "marks", range.count());
  marks.fill(0);
  launch(this->on(), "mark", range, MarkIndex<TypeParam, 3>{range, marks});
  EXPECT_EQ(marks.to_host().back(), range.count());
}

template <class On>
struct MarkLastBytes {
  View<On, std::uint8_t> bytes;

  MEANFREE_KERNEL void operator()(Index i) const {
    if (i >= bytes.size() - 3) bytes[i] = static_cast<std::uint8_t>(i >> 25);
  }
};

TYPED_TEST(Launch, CountsPast32Bits) {
  if (TypeParam::kind == DeviceKind::checked) GTEST_SKIP() << "too large for checked";
  Buffer<std::uint8_t> bytes(this->on(), "bytes", (Index{1} << 32) + 1);
  launch(this->on(), "mark", bytes.size(), MarkLastBytes<TypeParam>{bytes});
  EXPECT_EQ(bytes.read({bytes.size() - 3, bytes.size()}), (std::vector<std::uint8_t>{127, 127, 128}));
}

template <class On, class T>
struct Tally {
  View<On, T> results;
  View<On, T> tickets;

  MEANFREE_KERNEL void operator()(Index i) const {
    tickets[i] = results.atomic_add(0, 1);
    results.atomic_min(1, static_cast<T>((i * 37) % 1001 - 500));
    results.atomic_max(2, static_cast<T>((i * 37) % 1001 - 2000));
  }
};

template <class T, class On>
void check_atomics(On& on) {
  Buffer<T> results(on, "results", std::vector<T>{0, 9999, -9999});
  Buffer<T> tickets(on, "tickets", 50'000);
  launch(on, "tally", tickets.size(), Tally<On, T>{results, tickets});
  EXPECT_EQ(results.read(results.all()), (std::vector<T>{50'000, -500, -1000}));
  std::vector<T> drawn = tickets.read(tickets.all());
  std::sort(drawn.begin(), drawn.end());
  for (Index i = 0; i < std::ssize(drawn); ++i) ASSERT_EQ(drawn[i], static_cast<T>(i));
}

TYPED_TEST(Launch, HasAtomics) {
  check_atomics<std::int32_t>(this->on());
  check_atomics<std::int64_t>(this->on());
  check_atomics<float>(this->on());
  check_atomics<double>(this->on());
}

/// Each block counts its values in shared memory, and reverses them through it.
template <class On>
struct CountAndReverse {
  static constexpr Index bins = 7;
  View<On, int> values;
  View<On, int> counts;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const Index first = block.index() * block.threads();
    const auto own_counts = shared<int>(block, "own counts", bins);
    const auto tile = shared<double>(block, "tile", block.threads());
    PerThread<On, int> own(block, 0);
    block.for_each_thread([&](Index thread) {
      own[thread] = values[first + thread];
      tile[thread] = own[thread];
      for (Index bin = thread; bin < bins; bin += block.threads()) own_counts[bin] = 0;
    });
    block.barrier();
    block.for_each_thread([&](Index thread) {
      own_counts.atomic_add(own[thread] % bins, 1);
      values[first + thread] = static_cast<int>(tile.get(block.threads() - 1 - thread));
    });
    block.barrier();
    block.for_each_thread([&](Index thread) {
      for (Index bin = thread; bin < bins; bin += block.threads()) counts.atomic_add(bin, own_counts[bin]);
    });
  }
};

TYPED_TEST(Launch, RunsBlocksWithSharedMemory) {
  using Kernel = CountAndReverse<TypeParam>;
  for (const Index threads : {1, 33, 256, 1024}) {
    std::vector<int> values(threads * 21);
    std::iota(values.begin(), values.end(), 0);
    Buffer<int> buffer(this->on(), "values", values);
    Buffer<int> counts(this->on(), "counts", Kernel::bins);
    counts.fill(0);
    const Index bytes =
        threads == 256 ? most_shared_bytes : shared_bytes_of<int>(Kernel::bins) + shared_bytes_of<double>(threads);
    launch(this->on(), "count and reverse", Blocks{21, threads, bytes}, Kernel{buffer, counts});
    for (auto block = values.begin(); block != values.end(); block += threads) std::reverse(block, block + threads);
    EXPECT_EQ(buffer.read(buffer.all()), values);
    EXPECT_EQ(counts.read(counts.all()), std::vector<int>(Kernel::bins, 3 * threads));
  }
}

TYPED_TEST(Launch, RefusesWhatNotEveryDeviceCouldRun) {
  Buffer<int> values(this->on(), "values", 1);
  const CountAndReverse<TypeParam> kernel{values, values};
  EXPECT_TRUE(says(fault([&] { launch(this->on(), "wide", Blocks{1, 1025}, kernel); }), {"'wide'", "1025 threads"}));
  EXPECT_TRUE(says(fault([&] { launch(this->on(), "deep", Blocks{1, 1, 1 << 17}, kernel); }), {"'deep'", "shared"}));
  const Tally<TypeParam, int> tally{values, values};
  EXPECT_TRUE(says(fault([&] { launch(this->on(), "less", -5, tally); }), {"'less'", "negative"}));
}

TYPED_TEST(Launch, AddsItsTimeUnderItsLabel) {
  Profile profile;
  this->on().record_in(profile);
  Buffer<Index> marks(this->on(), "marks", 5);
  marks.fill(0);
  for (int i = 0; i < 37; ++i) launch(this->on(), "my own label", 5, MarkIndex<TypeParam, 1>{{5}, marks});
  EXPECT_TRUE(says(profile.table(), {"  37 ", "my own label\n", "fill\n"}));
}

}  // namespace
}  // namespace meanfree
