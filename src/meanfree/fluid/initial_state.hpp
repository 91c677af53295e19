#pragma once

#include "meanfree/fluid/problem.hpp"
#include "meanfree/grid/row_formula.hpp"

namespace meanfree::fluid {

/// Where entry [a][b] of the stress, with a <= b, stands among a cell's cumulants.
constexpr int stress_entry(int a, int b) { return 4 + a + b * (b + 1) / 2; }

/// The excess density, the velocity and the stress.
inline constexpr int cumulant_count = 10;

/// The state at step 0, as a collision would leave it, for one row after another. Each thread needs its own.
class InitialState {
 public:
  explicit InitialState(const Problem& problem);

  /// For each cumulant, its values along the row in lattice units. Valid until the next call.
  const std::array<std::vector<double>, cumulant_count>& along(Index row);

 private:
  void add_stress(const Cell& first);

  const Problem& problem_;
  std::optional<RowFormula> pressure_;
  std::array<RowFormula, 3> velocity_;
  std::array<RowFormula, 3> acceleration_;
  std::vector<RowFormula> shifted_velocity_;  ///< A little to either side along each axis.
  Variables uses_;
  bool filled_ = false;
  std::array<std::vector<double>, cumulant_count> values_;
};

}  // namespace meanfree::fluid
