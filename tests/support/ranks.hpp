// For tests that run on any number of ranks.
#pragma once

#include <random>

#include "meanfree/domain/domain.hpp"
#include "support/devices.hpp"

namespace meanfree {

/// Those of the test program.
const Ranks& world();

/// Random choices that come out alike on every rank. There is no shrinking, since ranks would shrink apart.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  Index whole(Index least, Index most) { return least + static_cast<Index>(engine_() % (most - least + 1)); }
  double real(double least, double most) {
    return least + (most - least) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  bool chance(double share) { return real(0, 1) < share; }

  /// With no cells unless `most_cells` is given.
  Space space(int dimensions, Index most_cells = 0) {
    Space space{.dimensions = dimensions};
    for (int a = 0; a < dimensions; ++a) {
      space.lower[a] = real(-3, 3);
      space.size[a] = real(0.5, 4);
      space.cells[a] = most_cells > 0 ? whole(1, most_cells) : 0;
      space.periodic[a] = chance(0.6);
    }
    return space;
  }

 private:
  std::mt19937_64 engine_;
};

/// Calls `trial(dice)` so many times. An expectation that fails on one rank must not return early.
template <class Trial>
void for_random_trials(int trials, const Trial& trial) {
  for (int seed = 0; seed < trials && !world().any(testing::Test::HasFailure()); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed << " on rank " << world().rank() << " of " << world().count());
    Dice dice(1000 * world().count() + seed);
    world().together([&] { trial(dice); });
  }
}

}  // namespace meanfree
