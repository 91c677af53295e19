#include "meanfree/sph/solver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "meanfree/base/stopwatch.hpp"
#include "meanfree/geometry/fluid_census.hpp"
#include "meanfree/run/checkpoints.hpp"
#include "meanfree/run/scene.hpp"
#include "meanfree/sph/outputs/outputs.hpp"

namespace meanfree::sph {
namespace {

class SphSolver final : public Solver {
 public:
  SphSolver(const Value& root, const Circumstances& circumstances)
      : problem_(root, circumstances), resumes_(circumstances.checkpoint != nullptr) {
    const TimeSettings& time = problem_.settings.time;
    next_step_ = problem_.stable_step(0, norm(problem_.settings.gravity_at(0)));
    clock_ = time.clock(next_step_);
    const CheckpointReader* checkpoint = circumstances.checkpoint;
    if (checkpoint != nullptr) step_ = Checkpoints::step_of(*checkpoint);
    if (time.step) return;
    const double now = checkpoint != nullptr ? checkpoint->one<double>("time") : 0;
    clock_.step = checkpoint != nullptr ? checkpoint->one<double>("time_step") : next_step_;
    clock_.now = {step_, now, now};
    forecast();
    // So that the run is refused as one that has passed its end.
    if (time.end && now > *time.end * (1 + 1e-12))
      clock_.steps = std::min<Index>(std::llround(*time.end / now * static_cast<double>(step_)), step_ - 1);
  }

 private:
  const DeviceChoice& device() const override { return problem_.choice; }
  const Clock& clock() const override { return clock_; }
  Index cells() const override { return 0; }
  Index particles() override { return engine_->state.liquid.total(); }
  std::vector<Fact> facts() const override { return problem_.facts(clock_); }
  Index step() const override { return step_; }
  Work work() const override { return {particle_steps_, "particles"}; }
  Index batch_steps() const override { return 1; }

  ColumnUnits units() const override { return si_units(problem_.settings.space.dimensions); }

  Source source() {
    return {problem_, [this]() -> Engine& { return *engine_; }};
  }

  std::unique_ptr<Access> access() override {
    return make_access(source(), [this] { plan_step(); });
  }

  void extend_to(Index step) override {
    problem_.settings.time.end.reset();
    clock_.steps = step;
  }

  /// On a grid as fine as the particles, with the liquid as it starts.
  std::string draw_bodies(bool is_for_report) const override {
    const Settings& settings = problem_.settings;
    const Space& space = settings.space;
    if (!problem_.ranks.is_first() || (is_for_report && (space.dimensions == 2 || settings.bodies.empty()))) return {};
    Grid grid{space.dimensions, Cell::from([&](int a) {
                return a < space.dimensions ? std::llround(space.size[a] / settings.spacing) : 1;
              }),
              space.used(space.lower), settings.spacing};
    if (space.dimensions == 2) grid.lower[2] = -settings.spacing / 2;
    std::vector<Body> shown = settings.bodies;
    for (const Liquid& liquid : settings.liquids) shown.push_back(liquid.region);
    return draw_scene(MaterialMap(coarsened(grid, 1e6), std::move(shown), false), std::ssize(settings.bodies));
  }

  std::vector<OutputKind> output_kinds() override {
    const Source source = this->source();
    return {totals_output(source), points_output(source), line_output(source),    force_output(source),
            track_output(source),  image_output(source),  snapshot_output(source)};
  }

  /// From a small box of liquid with as many neighbours.
  double seconds_per_step(Device& device) const override {
    const Settings& settings = problem_.settings;
    const int dimensions = settings.space.dimensions;
    const double enough = device.info().has_own_memory ? 3e5 : device.info().kind == DeviceKind::checked ? 60 : 8e3;
    const double side = std::ceil(std::pow(std::clamp(problem_.census.liquid, 1.0, enough), 1.0 / dimensions));
    const Case trial_case({}, {},
                          {fmt::format("domain.size=[{}]", fmt::join(std::vector(dimensions, side), ", ")),
                           "time.steps=1", "boundary.all=periodic",
                           fmt::format("sph={{spacing=1, density=1, viscosity=0, smoothing_length={}}}",
                                       settings.smoothing_length / settings.spacing),
                           "liquid=[{shape='formula', inside=-1}]"});
    Problem trial(trial_case.root(), {device.info()});
    Engine engine(trial, device);
    engine.start(trial.census.take_sites(trial.settings, trial.ranks));
    constexpr int steps = 3;
    const Stopwatch stopwatch;
    for (int i = 0; i < steps; ++i) engine.advance(0, 0.1);
    // Walls and the listing of pairs add about half.
    return 1.5 * stopwatch.seconds() / steps * problem_.census.liquid / (trial.census.liquid * problem_.planned_ranks);
  }

  void start(Device& device) override {
    engine_ = std::make_unique<Engine>(problem_, device);
    if (resumes_) return problem_.census.sites.reset();
    engine_->start(problem_.census.take_sites(problem_.settings, problem_.ranks));
    plan_step();
  }

  void save(CheckpointWriter& writer) override {
    writer.put("time_step", std::array{clock_.step});
    save_choices(problem_, writer);
    engine_->save(writer);
  }

  void restore(const CheckpointReader& reader, Index /*step*/) override {
    engine_->restore(reader);
    plan_step();
  }

  void plan_step() {
    next_step_ =
        problem_.stable_step(std::min(engine_->most_speed(), problem_.sound_speed), engine_->most_acceleration());
    forecast();
  }

  void forecast() {
    const std::optional<double> end = problem_.settings.time.end;
    if (!end || !clock_.now) return;
    const double left = *end - clock_.now->time;
    clock_.steps =
        step_ + (left > 1e-12 * *end ? static_cast<Index>(std::clamp(std::ceil(left / next_step_), 1.0, 1e15)) : 0);
  }

  void advance_to(Index last) override {
    while (step_ < last) {
      verify();
      if (clock_.now) {
        const double now = clock_.now->time;
        const std::optional<double> end = problem_.settings.time.end;
        const double later = end && step_ + 1 == clock_.steps ? *end : now + next_step_;
        clock_.step = later - now;
        clock_.now = {step_ + 1, later, now};
      }
      particle_steps_ += static_cast<double>(engine_->state.liquid.total());
      engine_->advance(clock_.time(++step_), clock_.step);
      plan_step();
    }
  }

  void verify() override {
    const double speed = engine_->most_speed();
    if (speed < problem_.sound_speed && next_step_ > 0) return;
    throw RunError(fmt::format(
        "the liquid {} at step {} ({}); {}",
        std::isfinite(speed)
            ? fmt::format("has reached {:.3g} m/s, past the sound speed of {:.3g} m/s,", speed, problem_.sound_speed)
            : "has blown up",
        step_, clock_.label(step_),
        problem_.settings.time.step ? "remove time.step, or give a higher sph.sound_speed"
                                    : "give an sph.sound_speed of ten times its real speed"));
  }

  std::uint64_t state_hash() override {
    const State& state = engine_->state;
    return state.liquid.hash({state.liquid.position, state.velocity, state.excess});
  }

  Problem problem_;
  bool resumes_;
  Clock clock_;
  Index step_ = 0;
  double next_step_;
  double particle_steps_ = 0;
  std::unique_ptr<Engine> engine_;
};

}  // namespace

SolverKind solver_kind() {
  return {
      "sph", {"sph", "liquid"}, [](const Value& root, const Circumstances& circumstances) -> std::unique_ptr<Solver> {
        return std::make_unique<SphSolver>(root, circumstances);
      }};
}

}  // namespace meanfree::sph
