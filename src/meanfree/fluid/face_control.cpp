#include "meanfree/fluid/face_control.hpp"

#include <numeric>

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::fluid {

template <class Real>
FaceControl<Real>::FaceControl(const Problem& problem)
    : links_(problem.faces), is_shared_(links_.outlets.size() > 1 && problem.settings.count(FaceKind::inlet) > 0) {
  // A population meets the face half-way through a step.
  for (const FaceFormula& formula : links_.push_formulas) pushes_.emplace_back(formula, problem.model.clock, 0.5);

  const Grid& grid = problem.map.grid();
  const bool may_supply = problem.model.forecast.is_pressure_driven || links_.outlets.size() == 1;
  for (const FaceLinks::Outlet& outlet : links_.outlets) {
    // The first is the shortest mean that does not ring with a wave of four domain lengths.
    const double long_time = 3.6 * static_cast<double>(grid.cells[axis_of(outlet.face)]) / sound_speed;
    const double width = std::pow(static_cast<double>(outlet.cells.size()), 1.0 / (grid.dimensions - 1));
    const double crossing = std::min(width / sound_speed, long_time / 4);
    const double short_time = is_shared_ ? std::max(crossing / 10, 4.0) : std::max(crossing, 4.0 * round_steps);
    joint_memory_ = std::min(joint_memory_, round_steps / std::max<double>(long_time - short_time, round_steps));
    // An outlet prepares the step after its own, so its values have no delay.
    excesses_.emplace_back(outlet.excess, problem.model.clock, 0);
    // Where an outlet supplies the flow, a developed profile may enter freely. Its peak is up to 2.1 times its mean.
    rules_.push_back({.normal = Vec<Real>(outward_of(outlet.face)),
                      .memory = static_cast<Real>(1 / short_time),
                      .absorbs = Real(problem.model.absorbs[outlet.face] ? 1 : 0),
                      .supply = Real(may_supply ? -2.5 : 0),
                      .face_mean = 0});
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
  for (Index step = steps.begin; !is_shared_ && !rules_.empty() && step < steps.end; ++step) {
    double inflow = 0;
    for (const FaceValues<Real>& values : pushes_) inflow += values.sum(step);
    commanded_[step - steps.begin] = static_cast<Real>(inflow / static_cast<double>(links_.outlet_cells.size()));
  }
}

template <class Real>
void FaceControl<Real>::average_outflow(Index step, std::span<const Real> cell_means) {
  double outflow = 0;
  for (std::size_t outlet = 0; outlet < rules_.size(); ++outlet) {
    const Range cells = links_.outlets[outlet].cells;
    const double sum = std::accumulate(cell_means.begin() + cells.begin, cell_means.begin() + cells.end, 0.0);
    rules_[outlet].face_mean = static_cast<Real>(sum / static_cast<double>(cells.size()));
    outflow += sum / static_cast<double>(cell_means.size());
  }
  if (is_shared_) return;
  if (step == 0) joint_mean_ = outflow;
  joint_wave_ = static_cast<Real>(outgoing_wave(outflow, joint_mean_, joint_memory_));
}

template class FaceControl<float>;
template class FaceControl<double>;

}  // namespace meanfree::fluid
