#include "meanfree/fluid/solver.hpp"

#include "meanfree/base/error.hpp"
#include "meanfree/fluid/diagnosis.hpp"
#include "meanfree/fluid/facts.hpp"
#include "meanfree/fluid/fields.hpp"
#include "meanfree/fluid/tables.hpp"

namespace meanfree::fluid {
namespace {

/// A look at all cells costs half a step.
constexpr Index steps_between_checks = 4 * round_steps;

}  // namespace

std::vector<Fact> FluidSolver::facts() const { return describe(problem_); }

double FluidSolver::seconds_per_step(Device& device) const { return estimate_step_seconds(problem_, device); }

std::vector<OutputKind> FluidSolver::output_kinds() {
  const GridFields fields = grid_fields(*this);
  return {totals_output(*this), points_output(fields), line_output(fields),
          force_output(*this),  image_output(fields),  snapshot_output(fields)};
}

void FluidSolver::start(Device& device) {
  engine_ = make_engine(problem_, device);
  loads_ = {{0, engine_->initial_loads()}};
}

Index FluidSolver::batch_steps() const {
  const Index updates_at_once = device().device.kind == DeviceKind::checked ? 1'000'000 : 100'000'000;
  return round_steps * std::clamp<Index>(updates_at_once / (round_steps * problem_.map.fluid_cells()), 1, 500);
}

void FluidSolver::advance_to(Index step) {
  loads_.erase(loads_.begin(), loads_.upper_bound(engine_->step()));
  while (engine_->step() < step) {
    const Index next = std::min(step, round_up(engine_->step() + 1, round_steps));
    const bool checks = next % steps_between_checks == 0 || next == clock().steps;
    engine_->advance_to(next, loads_, checks || next == survey_step_);
    if (checks) verify();
  }
}

void FluidSolver::verify() {
  if (!engine_->survey().is_sound()) throw RunError(diagnose(problem_, *engine_));
}

SolverKind solver_kind() {
  return {"fluid", {"fluid", "initial"}, [](const Value& root, const WantedDevice& wanted) -> std::unique_ptr<Solver> {
            return std::make_unique<FluidSolver>(root, wanted);
          }};
}

}  // namespace meanfree::fluid
