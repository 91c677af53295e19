#include "meanfree/fluid/face_control.hpp"

#include <numeric>

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::fluid {

template <class Real>
FaceControl<Real>::FaceControl(const Problem& problem)
    : links_(problem.faces),
      ranks_(problem.ranks()),
      is_shared_(links_.outlets.size() > 1 && problem.settings.count(FaceKind::inlet) > 0) {
  Index own_pushes = 0;
  for (const FaceFormula& formula : links_.push_formulas) own_pushes += std::ranges::count(formula.is_own, 1);
  push_scale_ = fixed_point_scale(static_cast<double>(ranks_.sum(own_pushes)));
  // A population meets the face half-way through a step.
  for (const FaceFormula& formula : links_.push_formulas)
    pushes_.emplace_back(formula, problem.model.clock, 0.5, push_scale_);

  const Grid& grid = problem.map.grid();
  const bool may_supply = problem.model.forecast.is_pressure_driven || links_.outlets.size() == 1;
  for (const FaceLinks::Outlet& outlet : links_.outlets) {
    outlet_cells_ += static_cast<double>(outlet.total_cells);
    outlet_area_ += outlet.area;
    // The first is the shortest mean that does not ring with a wave of four domain lengths.
    const double long_time =
        3.6 * std::round(problem.settings.length_from(outlet.boundary) / grid.spacing) / sound_speed;
    const double width = std::pow(outlet.area, 1.0 / (grid.dimensions - 1));
    const double crossing = std::min(width / sound_speed, long_time / 4);
    const double short_time = is_shared_ ? std::max(crossing / 10, 4.0) : std::max(crossing, 4.0 * round_steps);
    joint_memory_ = std::min(joint_memory_, round_steps / std::max<double>(long_time - short_time, round_steps));
    // An outlet prepares the step after its own, so its values have no delay.
    excesses_.emplace_back(outlet.excess, problem.model.clock, 0);
    // Where an outlet supplies the flow, a developed profile may enter freely. Its peak is up to 2.1 times its mean.
    rules_.push_back({.normal = Vec<Real>(problem.settings.outward(outlet.boundary)),
                      .memory = static_cast<Real>(1 / short_time),
                      .absorbs = Real(problem.model.absorbs[outlet.boundary]),
                      .supply = Real(may_supply ? -2.5 : 0),
                      .face_mean = 0,
                      .is_disc = Real(outlet.boundary >= first_opening ? 1 : 0)});
  }
  prepare({0, 1});
}

template <class Real>
void FaceControl<Real>::prepare(Range steps) {
  const bool varies = std::ranges::any_of(pushes_, &FaceValues<Real>::varies);
  cpu::parallel_for(varies ? std::ssize(pushes_) : 0, [&](Index i) { pushes_[i].tabulate(steps); });
  for (FaceValues<Real>& excess : excesses_) excess.tabulate(steps);

  first_step_ = steps.begin;
  commanded_.assign(steps.size(), 0);
  if (is_shared_ || rules_.empty()) return;
  std::vector<std::uint64_t> inflows(steps.size());
  for (Index n = 0; n < steps.size(); ++n) {
    for (const FaceValues<Real>& values : pushes_) inflows[n] += values.sum(steps.begin + n);
  }
  ranks_.sum_each(inflows);
  for (Index n = 0; n < steps.size(); ++n) {
    commanded_[n] = static_cast<Real>(static_cast<double>(static_cast<Index>(inflows[n])) / push_scale_ / outlet_area_);
  }
}

template <class Real>
void FaceControl<Real>::average_outflow(Index step, std::span<const Real> cell_means) {
  if (rules_.empty()) return;
  std::vector<ExactSum> sums(rules_.size());
  for (std::size_t number = 0; const FaceLinks::Outlet& outlet : links_.outlets) {
    for (Index i = 0; i < outlet.cells.size(); ++i) {
      if (outlet.excess.is_own[i] != 0) sums[number] += cell_means[outlet.cells.begin + i];
    }
    ++number;
  }
  ranks_.sum_each(sums);
  double outflow = 0;
  for (std::size_t outlet = 0; outlet < rules_.size(); ++outlet) {
    rules_[outlet].face_mean =
        static_cast<Real>(sums[outlet].value() / static_cast<double>(links_.outlets[outlet].total_cells));
    outflow += sums[outlet].value() / outlet_cells_;
  }
  if (is_shared_) return;
  if (step == 0) joint_mean_ = outflow;
  joint_wave_ = static_cast<Real>(outgoing_wave(outflow, joint_mean_, joint_memory_));
}

template <class Real>
void FaceControl<Real>::save(CheckpointWriter& writer) const {
  std::vector<double> means = {joint_mean_, joint_wave_};
  for (const OutletRule<Real>& rule : rules_) means.push_back(rule.face_mean);
  writer.put("fluid.outlets", means);
}

template <class Real>
void FaceControl<Real>::restore(const CheckpointReader& reader) {
  const std::vector<double> means = reader.get<double>("fluid.outlets", 2 + std::ssize(rules_));
  joint_mean_ = means[0];
  joint_wave_ = static_cast<Real>(means[1]);
  for (std::size_t outlet = 0; outlet < rules_.size(); ++outlet)
    rules_[outlet].face_mean = static_cast<Real>(means[2 + outlet]);
}

template class FaceControl<float>;
template class FaceControl<double>;

}  // namespace meanfree::fluid
