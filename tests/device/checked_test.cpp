// Planted faults. Each has a twin without the fault, which must pass.
#include "meanfree/device/algorithms.hpp"
#include "meanfree/device/kernel.hpp"
#include "support/devices.hpp"

namespace meanfree {
namespace {

class Planted : public testing::Test {
 protected:
  Planted() { data.fill(1); }

  template <class Shape, class Kernel>
  std::string run(const Shape& shape, const Kernel& kernel) {
    return fault([&] { launch(on, "planted", shape, kernel); });
  }

  Checked on;
  Buffer<float> data{on, "data", 100};
  View<Checked, float> view = data;
};

TEST_F(Planted, IndexOutOfRange) {
  EXPECT_EQ(run(100, [view = view](Index i) { view[i] = 2; }), "no fault");
  EXPECT_TRUE(says(run(100, [view = view](Index i) { view[i + 1] = 2; }),
                   {"kernel 'planted', at index 99", "writes index 100 of buffer 'data'", "out of range"}));
  EXPECT_TRUE(says(run(100, [view = view](Index i) { view.get(i - 1); }), {"reads index -1 of buffer 'data'"}));
}

TEST_F(Planted, MissingBarrier) {
  const auto rotate = [view = view](bool waits_to_read, bool waits_to_reuse) {
    return [=](checked::Block& block) {
      const auto tile = shared<float>(block, "tile", 50);
      block.for_each_thread([&](Index thread) { tile[thread] = 1; });
      if (waits_to_read) block.barrier();
      block.for_each_thread([&](Index thread) { view[50 * block.index() + thread] = tile[(thread + 1) % 50]; });
      if (waits_to_reuse) block.barrier();
      block.for_each_thread([&](Index thread) { tile[thread] = 2; });
    };
  };
  const Blocks blocks{2, 50, shared_bytes_of<float>(50)};
  EXPECT_EQ(run(blocks, rotate(true, true)), "no fault");
  EXPECT_TRUE(says(run(blocks, rotate(false, true)),
                   {"kernel 'planted', thread ", "reads index ", "buffer 'tile'", "of this block wrote", "barrier"}));
  EXPECT_TRUE(
      says(run(blocks, rotate(true, false)), {"writes index ", "buffer 'tile'", "of this block read", "barrier"}));
}

TEST_F(Planted, MissingAtomic) {
  EXPECT_EQ(run(64, [view = view](Index) { view.atomic_add(7, 1); }), "no fault");
  EXPECT_TRUE(says(run(64, [view = view](Index) { view[7] += 1; }),
                   {"kernel 'planted'", "index 7 of buffer 'data'", "race", "atomic"}));
  const auto peeks = [view = view](Index i) { i == 5 ? view.get(7) : view.atomic_add(7, 1); };
  EXPECT_TRUE(says(run(64, peeks), {"index 7 of buffer 'data'", "race"}));
}

TEST_F(Planted, BarrierThatCannotOrderBlocks) {
  const auto reads_block = [view = view](Index other) {
    return [=](checked::Block& block) {
      block.for_each_thread([&](Index thread) { view[10 * block.index() + thread] = 3; });
      block.barrier();
      block.for_each_thread([&](Index thread) { view.get((10 * (block.index() + other) + 9 - thread) % 100); });
    };
  };
  EXPECT_EQ(run(Blocks{10, 10}, reads_block(0)), "no fault");
  EXPECT_TRUE(says(run(Blocks{10, 10}, reads_block(1)), {"buffer 'data'", "another block", "two launches"}));
}

TEST_F(Planted, WriteByOneOfManyReaders) {
  // Whichever thread read last, the others' reads still count.
  for (Index writer = 0; writer < 4; ++writer) {
    const auto kernel = [view = view, writer](checked::Block& block) {
      block.for_each_thread([&](Index) { view.get(0); });
      block.for_each_thread([&](Index thread) {
        if (thread == writer) view[0] = 5;
      });
    };
    EXPECT_TRUE(says(run(Blocks{1, 4}, kernel), {"writes index 0", "another thread of this block read"}));
  }
}

TEST_F(Planted, StencilInPlace) {
  const View<Checked, const float> same = data;
  EXPECT_TRUE(
      says(run(Extent{9, 10}, [same, view = view](Index x, Index y) { view[x + 10 * y] = same[x + 10 * y + 1]; }),
           {"buffer 'data'", "race"}));
}

TEST_F(Planted, StaleView) {
  data.resize(200);
  EXPECT_TRUE(says(run(1, [view = view](Index) { view[3] = 0; }),
                   {"kernel 'planted'", "index 3 of buffer 'data'", "stale view"}));
  view = data;
  EXPECT_EQ(run(1, [view = view](Index) { view[3] += 1; }), "no fault");
  {
    Buffer<float> brief(on, "brief", 1);
    view = brief;
  }
  EXPECT_TRUE(says(run(1, [view = view](Index) { view[0] = 0; }), {"index 0 of buffer 'brief'", "stale view"}));
}

TEST_F(Planted, HostReadOfDeviceMemory) {
  EXPECT_TRUE(says(fault([&] { view.get(4); }), {"the host", "reads index 4 of buffer 'data'", "device memory"}));
  run(1, [view = view](Index) { view[-1] = 0; });
  EXPECT_TRUE(says(fault([&] { view[4] = 0; }), {"the host", "writes index 4"}));
}

TEST_F(Planted, MissingCopy) {
  data.to_host();
  run(100, [view = view](Index i) { view[i] = 2; });
  EXPECT_TRUE(says(fault([&] { data.host(); }), {"host side of buffer 'data'", "to_host"}));
  EXPECT_EQ(data.to_host()[0], 2);

  Buffer<float> input(on, "input", 1);
  input.host()[0] = 5;
  const auto reads = [input = View<Checked, const float>(input)](Index) { input.get(0); };
  EXPECT_TRUE(says(run(1, reads), {"index 0 of buffer 'input'", "unset"}));
  input.to_device();
  EXPECT_EQ(run(1, reads), "no fault");
}

TEST_F(Planted, ChangeOnOneSideAlone) {
  const auto doubles = [view = view](Index i) { view[i] *= 2; };
  const std::span<float> kept = data.to_host();
  kept[9] = 4;
  EXPECT_TRUE(says(run(100, doubles), {"kernel 'planted'", "buffer 'data'", "index 9", "to_device"}));
  data.to_device();
  EXPECT_EQ(run(100, doubles), "no fault");
  EXPECT_TRUE(std::isnan(kept[9]));
  EXPECT_TRUE(says(fault([&] { data.to_device(); }), {"buffer 'data'", "device side has changed"}));

  std::ranges::fill(data.host_to_fill(), 3);
  EXPECT_TRUE(says(run(100, doubles), {"buffer 'data'", "unset"}));
  data.to_device();
  EXPECT_EQ(run(100, doubles), "no fault");
  EXPECT_EQ(data.to_host()[9], 6);
}

TEST_F(Planted, ReadOfUnsetMemory) {
  data.resize(101);
  view = data;
  EXPECT_EQ(run(100, [view = view](Index i) { view[i] *= 2; }), "no fault");
  EXPECT_TRUE(says(run(101, [view = view](Index i) { view[i] *= 2; }),
                   {"kernel 'planted'", "reads index 100 of buffer 'data'", "unset"}));
  EXPECT_TRUE(says(run(1, [view = view](Index) { view.atomic_add(100, 1); }), {"index 100", "unset"}));
  EXPECT_TRUE(
      says(fault([&] { reduce(data, 101, Reduction::sum); }), {"'reduce'", "index 100 of buffer 'data'", "unset"}));
  EXPECT_TRUE(says(fault([&] { data.read({99, 101}); }), {"index 100 of buffer 'data'", "unset"}));
  EXPECT_TRUE(std::isnan(data.to_host()[100]));

  const auto kernel = [](checked::Block& block) {
    const auto tile = shared<int>(block, "tile", 4);
    block.for_each_thread([&](Index) { block.index() == 0 ? tile.set(2, 1) : static_cast<void>(tile.get(2)); });
  };
  EXPECT_TRUE(says(run(Blocks{2, 1, 16}, kernel), {"block 1", "index 2 of buffer 'tile'", "unset"}));
}

TEST_F(Planted, BreachOfLockStep) {
  const Blocks blocks{1, 8};
  EXPECT_TRUE(says(run(blocks, [](checked::Block& block) { block.for_each_thread([&](Index) { block.barrier(); }); }),
                   {"barrier within for_each_thread"}));
  EXPECT_TRUE(
      says(run(blocks, [view = view](checked::Block&) { view[0] = 1; }), {"all threads of block 0", "writes index 0"}));
  EXPECT_TRUE(
      says(run(blocks, [](checked::Block& block) { shared<int>(block, "extra", 1); }), {"'extra'", "shared_bytes"}));
  const auto peeks = [](checked::Block& block) {
    PerThread<Checked, int> own(block, 0);
    block.for_each_thread([&](Index thread) { own[thread] = own[0]; });
  };
  EXPECT_TRUE(says(run(blocks, peeks), {"PerThread value of thread 0"}));
}

TEST_F(Planted, BufferOfAnotherDevice) {
  EXPECT_TRUE(says(fault([&] { View<Cpu, float>{data}; }), {"buffer 'data' is on checked", "used on cpu"}));
}

TEST(Checked, ShufflesBlocksAndThreads) {
  Checked on;
  std::vector<Index> blocks;
  std::vector<Index> threads;
  launch(on, "order", Blocks{50, 50}, [&](checked::Block& block) {
    blocks.push_back(block.index());
    block.for_each_thread([&](Index thread) { threads.push_back(thread); });
  });
  EXPECT_FALSE(std::ranges::is_sorted(blocks));
  EXPECT_FALSE(std::equal(threads.begin(), threads.begin() + 50, threads.begin() + 50));
  EXPECT_TRUE(std::is_permutation(blocks.begin(), blocks.end(), threads.begin()));
}

}  // namespace
}  // namespace meanfree
