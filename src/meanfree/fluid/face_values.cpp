#include "meanfree/fluid/face_values.hpp"

#include <numeric>

namespace meanfree::fluid {

template <class Real>
FaceValues<Real>::FaceValues(const FaceFormula& formula, const Clock& clock, double delay, double sum_scale)
    : constant_(formula.constant),
      clock_(clock),
      delay_(delay),
      sum_scale_(sum_scale),
      is_own_(formula.is_own),
      count_(std::ssize(formula.points)),
      varies_(formula.varies()) {
  for (const FaceFormula::Term& term : formula.terms) {
    if (count_ == 0) break;
    FormulaBatch batch(term.formula);
    batch.set(formula.points);
    batch.fix_positions();
    terms_.emplace_back(std::move(batch), &term);
  }
  tabulate({0, 1});
  if (!varies_) terms_.clear();
}

template <class Real>
void FaceValues<Real>::tabulate(Range steps) {
  if (!varies_ && !sums_.empty()) return;
  first_step_ = steps.begin;
  table_.resize(steps.size() * count_);
  sums_.resize(steps.size());
  std::vector<double> row;
  for (Index n = 0; n < steps.size(); ++n) {
    row.assign(count_, constant_);
    for (auto& [batch, term] : terms_) {
      batch.set(time_variable, std::max(clock_.time(steps.begin + n) - delay_ * clock_.step, 0.0));
      const Values values = batch.values();
      const double factor = term->factor;
      const double* shares = term->shares.empty() ? nullptr : term->shares.data();
      for (Index i = 0; i < count_; ++i) row[i] += (shares != nullptr ? factor * shares[i] : factor) * values[i];
    }
    std::ranges::transform(row, table_.begin() + n * count_, [](double value) { return static_cast<Real>(value); });
    std::uint64_t sum = 0;
    for (Index i = 0; i < count_; ++i) {
      // No value of a sound run is cut off.
      const double value = row[i] > -1 ? (row[i] < 1 ? row[i] : 1) : -1;
      sum += static_cast<Index>(value * sum_scale_ * is_own_[i]);
    }
    sums_[n] = sum;
  }
}

template class FaceValues<float>;
template class FaceValues<double>;

}  // namespace meanfree::fluid
