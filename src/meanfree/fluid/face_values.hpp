#pragma once

#include <vector>

#include "meanfree/base/formula_batch.hpp"
#include "meanfree/run/clock.hpp"

namespace meanfree::fluid {

/// A constant plus multiples of formulas, at fixed points on a face or a body.
struct FaceFormula {
  struct Term {
    Formula formula;
    double factor;
    std::vector<double> shares;  ///< A further factor for each point, if they differ.
  };

  std::vector<Term> terms;
  double constant = 0;
  std::vector<Point> points;
  std::vector<char> is_own;  ///< For each point, whether this rank owns its cell.

  bool varies() const {
    return std::ranges::any_of(terms, [](const auto& term) { return (term.formula.uses() & in_time) != 0; });
  }
};

/// A `FaceFormula` tabulated for the steps of a pass, so that the rows can read it in any order.
template <class Real>
class FaceValues {
 public:
  /// A step's values are those of `delay` steps before its end. Sums are in fixed point, times `sum_scale`.
  FaceValues(const FaceFormula& formula, const Clock& clock, double delay, double sum_scale = 0);

  bool varies() const { return varies_; }
  void tabulate(Range steps);

  const Real* at(Index step) const { return table_.data() + row_of(step) * count_; }

  /// Over the own points.
  std::uint64_t sum(Index step) const { return sums_[row_of(step)]; }

 private:
  Index row_of(Index step) const { return varies_ ? step - first_step_ : 0; }

  std::vector<std::pair<FormulaBatch, const FaceFormula::Term*>> terms_;
  double constant_;
  Clock clock_;
  double delay_;
  double sum_scale_;
  std::span<const char> is_own_;
  Index count_;
  bool varies_;
  Index first_step_ = 0;
  std::vector<Real> table_;
  std::vector<std::uint64_t> sums_;
};

}  // namespace meanfree::fluid
