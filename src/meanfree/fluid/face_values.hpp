#pragma once

#include <vector>

#include "meanfree/base/formula_batch.hpp"
#include "meanfree/run/clock.hpp"

namespace meanfree::fluid {

/// A constant plus multiples of formulas, at fixed points on a face.
struct FaceFormula {
  std::vector<std::pair<Formula, double>> terms;
  double constant = 0;
  std::vector<Point> points;

  bool varies() const {
    return std::ranges::any_of(terms, [](const auto& term) { return (term.first.uses() & in_time) != 0; });
  }
};

/// A `FaceFormula` tabulated for the steps of a pass, so that the rows can read it in any order.
template <class Real>
class FaceValues {
 public:
  /// A step's values are those of `delay` steps before its end.
  FaceValues(const FaceFormula& formula, const Clock& clock, double delay);

  bool varies() const { return varies_; }
  void tabulate(Range steps);

  const Real* at(Index step) const { return table_.data() + row_of(step) * count_; }
  double sum(Index step) const { return sums_[row_of(step)]; }

 private:
  Index row_of(Index step) const { return varies_ ? step - first_step_ : 0; }

  std::vector<std::pair<FormulaBatch, double>> terms_;
  double constant_;
  Clock clock_;
  double delay_;
  Index count_;
  bool varies_;
  Index first_step_ = 0;
  std::vector<Real> table_;
  std::vector<double> sums_;
};

}  // namespace meanfree::fluid
