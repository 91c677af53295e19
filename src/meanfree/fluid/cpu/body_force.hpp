#pragma once

#include "meanfree/fluid/cpu/kernels.hpp"
#include "meanfree/fluid/problem.hpp"
#include "meanfree/grid/row_formula.hpp"

namespace meanfree::fluid {

/// The acceleration of the cells of one run after another. Each thread needs its own.
template <class Real>
class BodyForce {
 public:
  explicit BodyForce(const Problem& problem)
      : problem_(problem),
        uses_(uses(problem.settings.acceleration.formula)),
        formulas_(row_formulas(problem.settings.acceleration.formula, problem.settings.grid)) {
    force_.mask = (uses_ & in_space(1)) != 0 ? -1 : 0;
    for (int a = 0; a < 3; ++a) values_[a].resize((problem.settings.grid.cells[0] & force_.mask) + Layout::overrun);
    evaluate(0, {0, 1}, 0);
  }

  /// Valid until the next call.
  const RunForce<Real>& on(Index row, Range x, Index step) {
    if (uses_ != 0 && (uses_ != in_time || step != step_)) evaluate(row, x, step);
    return force_;
  }

 private:
  void evaluate(Index row, Range x, Index step) {
    step_ = step;
    const double unit = 1 / problem_.model.acceleration_unit();
    for (int a = 0; a < 3; ++a) {
      const Values values = formulas_[a].along(problem_.settings.grid.cell_at(0, row), problem_.model.clock.time(step));
      const Index count = force_.mask != 0 ? x.size() : Layout::overrun;
      for (Index i = 0; i < count; ++i) values_[a][i] = static_cast<Real>(unit * values[x.begin + i]);
      force_.components[a] = values_[a].data();
    }
  }

  const Problem& problem_;
  Variables uses_;
  std::array<RowFormula, 3> formulas_;
  std::array<std::vector<Real>, 3> values_;
  RunForce<Real> force_;
  Index step_ = 0;
};

}  // namespace meanfree::fluid
