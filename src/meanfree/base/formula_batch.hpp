#pragma once

#include <span>
#include <vector>

#include "meanfree/base/formula.hpp"

namespace meanfree {

/// Evaluates a formula on many points at once. Each variable is one value or an array, and only the parts that
/// depend on a changed variable are computed again: a profile times a ramp costs one product per point and step.
class FormulaBatch {
 public:
  explicit FormulaBatch(const Formula& formula);

  /// `variable` is an axis, `time_variable` or a further one. Each starts as 0. All arrays have one length.
  void set(int variable, double value) { set(variable, std::span(&value, 1)); }
  void set(int variable, std::span<const double> values);
  void set(std::span<const Point> positions);

  /// Of the whole formula, or of one of its nodes. Valid until the next call.
  Values values() { return values_of(static_cast<int>(nodes_.size()) - 1); }
  Values values_of(int wanted);

  /// Promises that only the time will be set from now on, and frees what that makes needless.
  void fix_positions();

 private:
  std::vector<Formula::Node> nodes_;
  std::vector<std::vector<double>> results_;
  std::array<int, most_variables> node_of_variable_;
  Variables changed_ = ~0U;
};

}  // namespace meanfree
