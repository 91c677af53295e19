#pragma once

#include "meanfree/base/formula_batch.hpp"
#include "meanfree/grid/grid.hpp"

namespace meanfree {

/// A formula at the cell centres of one row after another. Its parts in x alone are computed once.
class RowFormula {
 public:
  /// The values start at cell `x.begin`. Rows and cells may lie outside the grid.
  RowFormula(const Formula& formula, const Grid& grid, Range x) : grid_(grid), batch_(formula) {
    if ((formula.uses() & in_space(1)) == 0) return;
    std::vector<double> positions;
    for (Index i = x.begin; i < x.end; ++i) positions.push_back(grid.center({i, 0, 0})[0]);
    batch_.set(0, positions);
  }

  RowFormula(const Formula& formula, const Grid& grid) : RowFormula(formula, grid, {0, grid.cells[0]}) {}

  /// Along the row through `cell`. Valid until the next call.
  Values along(const Cell& cell, double time = 0) {
    const Point center = grid_.center(cell);
    batch_.set(1, center[1]);
    batch_.set(2, center[2]);
    batch_.set(time_variable, time);
    return batch_.values();
  }

 private:
  Grid grid_;
  FormulaBatch batch_;
};

/// One for each component.
inline std::array<RowFormula, 3> row_formulas(const VectorFormula& vector, const Grid& grid) {
  return {RowFormula(vector[0], grid), RowFormula(vector[1], grid), RowFormula(vector[2], grid)};
}

}  // namespace meanfree
