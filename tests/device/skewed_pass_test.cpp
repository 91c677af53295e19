#include "meanfree/device/cpu/skewed_pass.hpp"

#include <atomic>

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/grid/grid.hpp"
#include "support/property.hpp"

namespace meanfree::cpu {
namespace {

TEST(SkewedPass, TakesEachStepOnceAndAfterTheNeighboursLastOne) {
  check_property(150, [] {
    const Grid grid{.cells = {any_int(1, 3) == 1 ? 1 : any_int(1, 90), any_int(1, 120), 1},
                    .periodic = {any_int(0, 1) == 1, any_int(0, 1) == 1}};
    const auto axis = [&](int a) {
      // Uneven work, with none at all in a stretch at the start.
      std::vector<double> work(grid.cells[a], 1);
      std::fill_n(work.begin(), any_int(0, static_cast<int>(work.size())), any_int(0, 9));
      return SkewedPass::Axis{work, grid.periodic[a]};
    };
    const SkewedPass pass(axis(1), axis(0), std::exp2(any_int(10, 22)), 24, any_int(1, 8));
    const int steps = any_int(1, pass.depth());

    std::vector<std::atomic<int>> taken(grid.count());
    std::atomic<int> faults = 0;
    pass.run(steps, [&](int step, Index outer, Range inner) {
      for (Index i = inner.begin; i < inner.end; ++i) {
        for_each_cell({Range{i - 1, i + 2}, Range{outer - 1, outer + 2}, Range{0, 1}}, [&](const Cell& image) {
          const std::optional<Cell> neighbour = grid.wrapped(image);
          const int ahead = neighbour ? taken[grid.number_of(*neighbour)] - step : 0;
          faults += ahead == 0 || ahead == 1 ? 0 : 1;
        });
        faults += taken[grid.number_of({i, outer, 0})]++ == step ? 0 : 1;
      }
    });
    RC_ASSERT(faults.load() == 0);
    RC_ASSERT(std::ranges::all_of(taken, [&](const auto& count) { return count == steps; }));
  });
}

TEST(ParallelFor, PassesOnTheErrorOfTheLowestIndex) {
  const auto fail_from_seven = [](Index i) {
    if (i >= 7) throw InputError(std::to_string(i));
  };
  EXPECT_EQ(refusal([&] { parallel_for(100, fail_from_seven); }), "7");
}

TEST(ParallelFor, KeepsThreadNumbersWhenNested) {
  std::atomic<int> changed = 0;
  parallel_for(1000, [&](Index) {
    const int outer = thread_number();
    parallel_for(2, [&](Index) { changed += thread_number() == outer ? 0 : 1; });
  });
  EXPECT_EQ(changed, 0);
}

}  // namespace
}  // namespace meanfree::cpu
