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

FluidSolver::FluidSolver(const Value& root, const Circumstances& circumstances)
    : problem_(root, circumstances),
      resumes_(circumstances.checkpoint != nullptr),
      fields_(grid_fields(*this)),
      tracers_(root, problem_, fields_),
      facts_(describe(problem_)) {
  fields_.species = tracers_.species([this] { return step(); });
  std::ranges::copy(tracers_.facts(), std::back_inserter(facts_));
}

double FluidSolver::seconds_per_step(Device& device) const { return estimate_step_seconds(problem_, device); }

std::vector<OutputKind> FluidSolver::output_kinds() {
  return {totals_output(*this),
          points_output(fields_),
          line_output(fields_),
          force_output(*this),
          image_output(fields_),
          snapshot_output(fields_),
          track_output(fields_.species, problem_.settings.grid.dimensions)};
}

void FluidSolver::start(Device& device) {
  device_ = &device;
  engine_ = make_engine(problem_, device);
  if (resumes_) return;
  loads_ = {{0, engine_->plain_loads()}};
  device.labelled("tracers", [&] { tracers_.release(); });
}

void FluidSolver::save(CheckpointWriter& writer) {
  save_choices(problem_.model, writer);
  engine_->save(writer);
  tracers_.save(writer);
  // A run that ends at this step still has its last row of forces to write.
  std::vector<double> numbers;
  for (const Load& load : loads_.contains(step()) ? loads(step()) : std::vector<Load>()) {
    numbers.insert(numbers.end(), load.force.begin(), load.force.end());
    numbers.insert(numbers.end(), load.moment.begin(), load.moment.end());
  }
  writer.put("fluid.loads", numbers);
}

void FluidSolver::restore(const CheckpointReader& reader, Index step) {
  first_step_ = step;
  engine_->restore(reader, step);
  tracers_.restore(reader);
  std::vector<Load>& loads = loads_[step] = engine_->plain_loads();
  if (reader.size("fluid.loads") == 0) return;
  const std::vector<double> numbers = reader.get<double>("fluid.loads", 6 * std::ssize(loads));
  for (auto next = numbers.begin(); Load & load : loads) {
    load = {{next[0], next[1], next[2]}, {next[3], next[4], next[5]}};
    next += 6;
  }
}

Index FluidSolver::batch_steps() const {
  const Index updates_at_once = device().device.kind == DeviceKind::checked ? 1'000'000 : 100'000'000;
  const Index work = divide_up(problem_.map.fluid_cells() + tracers_.work(), problem_.ranks().count());
  return round_steps * std::clamp<Index>(updates_at_once / (round_steps * work), 1, 500);
}

void FluidSolver::advance_to(Index step) {
  loads_.erase(loads_.begin(), loads_.upper_bound(engine_->step()));
  while (engine_->step() < step) {
    const Index next = std::min(step, round_up(engine_->step() + 1, tracers_.interval()));
    const bool checks = next % steps_between_checks == 0 || next == clock().steps;
    engine_->advance_to(next, loads_, checks || next == survey_step_);
    if (checks) verify();
    if (!fields_.species.empty() && next % tracers_.interval() == 0) {
      device_->labelled("tracers", [&] { tracers_.advance(); });
    }
  }
}

void FluidSolver::verify() {
  if (!engine_->survey().is_sound()) throw RunError(diagnose(problem_, *engine_));
}

SolverKind solver_kind() {
  return {"fluid",
          {"fluid", "initial", "tracer"},
          [](const Value& root, const Circumstances& circumstances) -> std::unique_ptr<Solver> {
            return std::make_unique<FluidSolver>(root, circumstances);
          }};
}

}  // namespace meanfree::fluid
