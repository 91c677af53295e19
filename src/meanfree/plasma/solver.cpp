#include "meanfree/plasma/solver.hpp"

#include <fmt/format.h>

#include "meanfree/plasma/access.hpp"
#include "meanfree/plasma/facts.hpp"
#include "meanfree/plasma/outputs/outputs.hpp"
#include "meanfree/run/checkpoints.hpp"

namespace meanfree::plasma {
namespace {

/// A look at all cells costs less than a step.
constexpr Index steps_between_checks = 100;

class PlasmaSolver final : public Solver {
 public:
  PlasmaSolver(const Value& root, const Circumstances& circumstances)
      : problem_(root, circumstances),
        resumed_step_(circumstances.checkpoint != nullptr ? Checkpoints::step_of(*circumstances.checkpoint) : -1) {}

 private:
  const DeviceChoice& device() const override { return problem_.choice; }
  const Clock& clock() const override { return problem_.clock; }
  Index cells() const override { return volume(box_up_to(problem_.settings.space.cells)); }
  std::vector<Fact> facts() const override { return describe(problem_); }
  double seconds_per_step(Device& device) const override { return estimate_step_seconds(problem_, device); }
  Index step() const override { return engine_->step(); }
  std::uint64_t state_hash() override { return engine_->state_hash(); }

  ColumnUnits units() const override { return si_units(problem_.settings.space.dimensions); }
  void extend_to(Index step) override { problem_.clock.steps = step; }
  std::unique_ptr<Access> access() override { return make_access(problem_, *engine_); }

  Index particles() override {
    Index count = 0;
    for (Index kind = 0; kind < std::ssize(problem_.settings.species); ++kind)
      count += engine_->readings().particles->tally(kind, false).count;
    return count;
  }

  std::vector<OutputKind> output_kinds() override {
    return plasma::output_kinds({problem_, [this]() -> Readings& { return engine_->readings(); }});
  }

  void start(Device& device) override {
    engine_ = make_engine(problem_, device, std::max<Index>(resumed_step_, 0));
    if (resumed_step_ < 0) engine_->start();
  }

  void save(CheckpointWriter& writer) override {
    save_choices(problem_, writer);
    engine_->save(writer);
  }

  void restore(const CheckpointReader& reader, Index /*step*/) override { engine_->restore(reader); }

  Work work() const override {
    if (!std::ranges::all_of(problem_.settings.species, &Species::is_test)) return {particle_steps_, "particles"};
    return {static_cast<double>(cells()) * static_cast<double>(step() - std::max<Index>(resumed_step_, 0))};
  }

  Index batch_steps() const override {
    const double at_once = device().device.kind == DeviceKind::checked ? 1e5 : 3e7;
    const double each = (static_cast<double>(cells()) + problem_.survey.most_particles) / problem_.ranks.count();
    return static_cast<Index>(std::clamp(at_once / each, 1.0, 1000.0));
  }

  void advance_to(Index last) override {
    while (step() < last) {
      engine_->advance();
      if (step() % steps_between_checks == 0 || step() == clock().steps) verify();
    }
    particle_steps_ = problem_.ranks.sum(engine_->particle_steps());
  }

  void verify() override {
    if (verified_step_ == step()) return;
    const Readings& readings = engine_->readings();
    const Settings& settings = problem_.settings;
    const auto fail = [&](const std::string& what) {
      throw RunError(
          fmt::format("{} no longer finite at step {} (t = {:.6g} s); {}", what, step(), clock().time(step()),
                      settings.external.uses() != 0
                          ? "make the formulas of [external] finite wherever particles go, or shorten the time step"
                          : "shorten the time step, as with plasma.courant = 0.5, and check the case's units"));
    };
    // Other species pass that on to the fields.
    for (Index kind = 0; const Species& species : settings.species) {
      const bool is_watched = species.is_test() || species.charge == 0;
      if (is_watched && !std::isfinite(readings.particles->tally(kind, false).kinetic_energy))
        fail(fmt::format("the momenta of '{}' are", species.name));
      ++kind;
    }
    const auto [electric, magnetic] = readings.fields->energies();
    if (!std::isfinite(electric + magnetic)) fail("the fields are");
    verified_step_ = step();
  }

  Problem problem_;
  Index resumed_step_;
  std::unique_ptr<Engine> engine_;
  Index verified_step_ = -1;
  double particle_steps_ = 0;
};

}  // namespace

SolverKind solver_kind() {
  return {"plasma",
          {"plasma", "species", "initial", "external", "laser", "window"},
          [](const Value& root, const Circumstances& circumstances) -> std::unique_ptr<Solver> {
            return std::make_unique<PlasmaSolver>(root, circumstances);
          }};
}

}  // namespace meanfree::plasma
