#pragma once

#include "meanfree/fluid/physics/observables.hpp"
#include "meanfree/fluid/problem.hpp"
#include "meanfree/grid/row_formula.hpp"

namespace meanfree::fluid {

/// The state at step 0, as a collision would leave it, for one row after another. Each thread needs its own.
class InitialState {
 public:
  explicit InitialState(const Problem& problem);

  bool differs_by_row() const { return (uses_ & in_space() & ~in_space(1)) != 0; }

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
