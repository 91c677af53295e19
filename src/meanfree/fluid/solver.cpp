#include "meanfree/fluid/solver.hpp"

#include "meanfree/base/error.hpp"
#include "meanfree/fluid/access.hpp"
#include "meanfree/fluid/diagnosis.hpp"
#include "meanfree/fluid/facts.hpp"
#include "meanfree/fluid/tables.hpp"
#include "meanfree/run/scene.hpp"

namespace meanfree::fluid {
namespace {

/// A look at all cells costs half a step.
constexpr Index steps_between_checks = 4 * round_steps;

}  // namespace

FluidSolver::FluidSolver(const Value& root, const Circumstances& circumstances)
    : problem_(root, circumstances),
      resumes_(circumstances.checkpoint != nullptr),
      averages_(problem_),
      steadiness_(problem_),
      present_{[this](std::span<const RowRequest> requests) { engine_->read(requests); },
               [this](Index depth) { engine_->reach(depth); }},
      fields_(grid_fields(problem_, present_)),
      tracers_(root, problem_, fields_),
      facts_(describe(problem_)) {
  fields_.species = tracers_.species([this] { return step(); });
  std::ranges::copy(tracers_.facts(), std::back_inserter(facts_));
}

double FluidSolver::seconds_per_step(Device& device) const { return estimate_step_seconds(problem_, device); }

OutputKind FluidSolver::of_fields(OutputKind (*kind)(const GridFields&)) {
  OutputKind averaged = kind(fields_);
  averaged.keys.emplace_back("average_from");
  averaged.make = [this, kind](const Value& table) {
    GridFields fields = grid_fields(problem_, averages_.of_flow(table, present_));
    fields.species = fields_.species;
    return kind(fields).make(table);
  };
  return averaged;
}

std::vector<OutputKind> FluidSolver::output_kinds() {
  return {totals_output(*this),       of_fields(points_output),
          of_fields(line_output),     force_output(*this),
          flux_output(*this),         of_fields(image_output),
          of_fields(snapshot_output), track_output(fields_.species, problem_.settings.grid.dimensions)};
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
  averages_.save(writer);
  if (steadiness_.is_wanted()) steadiness_.save(writer);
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
  averages_.restore(reader, step);
  steadiness_.restore(reader);
  if (steadiness_.is_reached()) problem_.model.clock.steps = step;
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
  averages_.forget_before(engine_->step());
  while (engine_->step() < std::min(step, clock().steps)) {
    const Index next = std::min(step, round_up(engine_->step() + 1, tracers_.interval()));
    const Range steps{engine_->step() + 1, next + 1};
    const bool checks = next % steps_between_checks == 0 || next == clock().steps;
    const bool may_settle = steadiness_.is_wanted() && next % steps_between_checks == 0;
    for (Index n = steps.begin; n < steps.end; ++n) {
      if (averages_.want_loads(n) || (may_settle && n == next)) record_loads(n);
    }
    engine_->advance_to(next, loads_, checks || next == survey_step_);
    // The outputs of a run that fails need their means too.
    device_->labelled("averages", [&] { averages_.include(steps, *engine_); });
    if (checks) verify();
    if (may_settle) steadiness_.observe(next, engine_->survey());
    if (steadiness_.is_reached() && ends_once_steady_) problem_.model.clock.steps = next;
    if (!fields_.species.empty() && next % tracers_.interval() == 0) {
      device_->labelled("tracers", [&] { tracers_.advance(); });
    }
  }
}

std::optional<bool> FluidSolver::is_steady() const {
  return steadiness_.is_wanted() ? std::optional(steadiness_.is_reached()) : std::nullopt;
}

void FluidSolver::extend_to(Index step) {
  problem_.model.clock.steps = step;
  ends_once_steady_ = false;
}

std::unique_ptr<Access> FluidSolver::access() { return make_access(*this, fields_, tracers_); }

void FluidSolver::amend(const Engine::Amend& change) {
  engine_->amend(change);
  if (step() == 0) loads_[0] = engine_->plain_loads();
}

std::string FluidSolver::draw_bodies(bool is_for_report) const {
  const MaterialMap& map = problem_.plan ? problem_.plan->map : problem_.map;
  if (is_for_report && (map.grid().dimensions == 2 || map.bodies().empty())) return {};
  return draw_scene(map, std::ssize(map.bodies()));
}

void FluidSolver::verify() {
  if (!engine_->survey().is_sound()) throw RunError(diagnose(problem_, *engine_));
}

SolverKind solver_kind() {
  return {"fluid",
          {"fluid", "initial", "opening", "tracer"},
          [](const Value& root, const Circumstances& circumstances) -> std::unique_ptr<Solver> {
            return std::make_unique<FluidSolver>(root, circumstances);
          }};
}

}  // namespace meanfree::fluid
