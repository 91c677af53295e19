#include "meanfree/run/clock.hpp"

#include <fmt/format.h>

#include "support/property.hpp"

namespace meanfree {
namespace {

Clock clock_for(const Words& settings, double longest_step) {
  const Case given({}, {}, settings);
  return TimeSettings(given.root()).clock(longest_step);
}

TEST(Clock, ShortensAChosenStepButNotAGivenOne) {
  EXPECT_EQ(clock_for({"end=1"}, 0.3).step, 0.25);
  EXPECT_EQ(clock_for({"end=1", "step=0.3"}, 9).steps, 4);
  EXPECT_EQ(clock_for({"end=1", "step=0.3"}, 9).step, 0.3);
  EXPECT_EQ(clock_for({"end=0.27", "step=0.09"}, 9).steps, 3);
  EXPECT_EQ(clock_for({"steps=0"}, 2).steps, 0);
}

TEST(Schedule, PicksTheFirstStepAtOrAfterEachMultiple) {
  check_property(200, [] {
    // In thousandths of a second, whole numbers give the exact answer.
    const int step = any_int(1, 50);
    const int interval = any_int(1, 400);
    const Case given({}, {}, {fmt::format("interval={}e-3", interval)});
    const Clock clock{300, step / 1000.0};
    const Schedule schedule(given.root(), clock);
    Index due = 0;
    for (Index n = 1; n <= 300; ++n) {
      if (n * step / interval == (n - 1) * step / interval) continue;
      due = schedule.next_after(due);
      RC_ASSERT(due == n);
    }
    RC_ASSERT(schedule.next_after(due) > 300);
  });
}

}  // namespace
}  // namespace meanfree
