#include "meanfree/md/solver.hpp"

#include <fmt/format.h>

#include "meanfree/base/stopwatch.hpp"
#include "meanfree/md/outputs/outputs.hpp"

namespace meanfree::md {
namespace {

class MdSolver final : public Solver {
 public:
  MdSolver(const Value& root, const Circumstances& circumstances)
      : problem_(root, circumstances), resumes_(circumstances.checkpoint != nullptr) {}

 private:
  const DeviceChoice& device() const override { return problem_.choice; }
  const Clock& clock() const override { return problem_.clock; }
  Index cells() const override { return 0; }
  Index particles() override { return engine_->atoms.set.total(); }
  std::vector<Fact> facts() const override { return problem_.facts(); }
  Index step() const override { return engine_->step; }
  void save(CheckpointWriter& writer) override { engine_->save(writer); }
  void verify() override { engine_->verify(); }
  double atoms() const { return static_cast<double>(problem_.system.count); }
  Work work() const override { return {atoms() * static_cast<double>(step() - first_step_), "atoms"}; }

  void extend_to(Index step) override { problem_.clock.steps = step; }

  Source source() {
    return {problem_, [this]() -> Engine& { return *engine_; }};
  }

  std::vector<OutputKind> output_kinds() override { return md::output_kinds(source()); }
  std::unique_ptr<Access> access() override { return make_access(source()); }

  ColumnUnits units() const override {
    const Units& own = problem_.units;
    ColumnUnits units = {{"time", own.time},
                         {"energy", own.energy},
                         {"temperature", own.temperature},
                         {"pressure", own.pressure_name},
                         {"velocity", fmt::format("{}/{}", own.length, own.time)},
                         {"msd", fmt::format("{}²", own.length)}};
    for (const char* name : {"x", "y", "z", "r"}) units[name] = own.length;
    return units;
  }

  /// From a Lennard-Jones crystal with as many neighbours.
  double seconds_per_step(Device& device) const override {
    const int dimensions = problem_.system.box.dimensions;
    const double enough = device.info().has_own_memory ? 3e5 : device.info().kind == DeviceKind::checked ? 100 : 8e3;
    const double density = atoms() / problem_.system.box.volume;
    const Case trial_case(
        {}, {},
        {"solver=md", "md.units=lj", fmt::format("md.precision={}", problem_.is_double ? "float64" : "mixed"),
         fmt::format("atoms={{lattice='{}', repeat={}, density={}}}", dimensions == 3 ? "sc" : "square",
                     std::ceil(std::pow(std::min(enough, atoms()), 1.0 / dimensions)), density),
         "time={step=1, steps=1}", "boundary.all=periodic",
         fmt::format("pair=[{{potential='lj', epsilon=0, sigma={0}, cutoff={0}}}]", problem_.reach.cutoff)});
    const Problem trial(trial_case.root(), {device.info()});
    const std::unique_ptr<Engine> engine = make_engine(trial, device);
    engine->start();
    constexpr int steps = 5;
    const Stopwatch stopwatch;
    engine->advance_to(steps);
    device.wait();
    // Listing the pairs adds about half.
    return 1.5 * stopwatch.seconds() / steps * atoms() /
           (static_cast<double>(trial.system.count) * problem_.planned_ranks);
  }

  void start(Device& device) override {
    engine_ = make_engine(problem_, device);
    if (!resumes_) engine_->start();
  }

  void restore(const CheckpointReader& reader, Index step) override {
    engine_->step = first_step_ = step;
    engine_->restore(reader);
  }

  Index batch_steps() const override {
    const double at_once = device().device.kind == DeviceKind::checked ? 1e4 : 5e6;
    return static_cast<Index>(std::clamp(at_once * problem_.ranks.count() / atoms(), 1.0, 1000.0));
  }

  void advance_to(Index last) override { engine_->advance_to(last); }

  std::uint64_t state_hash() override {
    return engine_->atoms.set.hash({engine_->atoms.set.position, engine_->atoms.velocity});
  }

  Problem problem_;
  bool resumes_;
  Index first_step_ = 0;
  std::unique_ptr<Engine> engine_;
};

}  // namespace

SolverKind solver_kind() {
  return {"md",
          {"md", "atoms", "pair", "thermostat"},
          [](const Value& root, const Circumstances& circumstances) -> std::unique_ptr<Solver> {
            return std::make_unique<MdSolver>(root, circumstances);
          }};
}

}  // namespace meanfree::md
