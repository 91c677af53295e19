#include "meanfree/plasma/facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "meanfree/base/physical_constants.hpp"
#include "meanfree/base/stopwatch.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/domain/tiling.hpp"
#include "meanfree/plasma/engine.hpp"

namespace meanfree::plasma {
namespace {

/// "12.5 cells", or for cells that are not cubes "12.5 by 1 cells"
std::string in_cells(const Space& space, double length) {
  Words counts;
  for (int a = 0; a < space.dimensions; ++a) counts.push_back(fmt::format("{:.4g}", length / space.spacing(a)));
  if (std::ranges::count(counts, counts[0]) == space.dimensions) counts.resize(1);
  return fmt::format("{} cells", fmt::join(counts, " by "));
}

double widest_cell(const Space& space) {
  return std::ranges::max(space.used(Point::from([&](int a) { return space.spacing(a); })));
}

Fact describe_species(const Problem& problem, std::size_t kind) {
  const Species& species = problem.settings.species[kind];
  const Survey::OfSpecies& found = problem.survey.species[kind];
  const Space& space = problem.settings.space;
  const auto fact = [&](const std::string& text) { return Fact{"species", species.name + ": " + text}; };
  if (species.is_test())
    return fact(fmt::format("{} test particle{}", species.at.size(), species.at.size() == 1 ? "" : "s"));
  if (!species.listed.empty())
    return fact(
        fmt::format("{} particles from its file, up to {:.4g} per m^3", species.listed.size(), found.peak_density));
  if (found.peak_density == 0) return fact("its density is 0 at all samples, so this run may have none");
  return fact(fmt::format(
      "up to {:.4g} per m^3, {} per cell, {}", found.peak_density, species.per_cell,
      std::isinf(found.debye_length) ? "cold" : "with a Debye length of " + in_cells(space, found.debye_length)));
}

void describe_plasma(const Problem& problem, std::vector<Fact>& facts) {
  const Survey& survey = problem.survey;
  const Space& space = problem.settings.space;
  for (std::size_t kind = 0; kind < survey.species.size(); ++kind) facts.push_back(describe_species(problem, kind));
  if (const double frequency = survey.plasma_frequency; frequency > 0) {
    const double depth = si::light_speed / frequency;
    const double phase = frequency * problem.clock.step;
    facts.push_back({"skin depth", fmt::format("{:.4g} m at the least, or {}", depth, in_cells(space, depth))});
    const double debye = std::ranges::min(survey.species, {}, &Survey::OfSpecies::debye_length).debye_length;
    facts.push_back(
        {"Debye length",
         std::isinf(debye)
             ? "0, since the plasma is cold"
             : fmt::format("{:.4g} m at the least, or {}{}", debye, in_cells(space, debye),
                           debye < 0.1 * widest_cell(space) ? " (unresolved: watch the totals for heating)" : "")});
    facts.push_back({"plasma frequency", fmt::format("{:.4g} rad/s at the most; wp dt = {:.4g}{}", frequency, phase,
                                                     phase > 0.6 ? " (inaccurate: shorten or remove time.step)" : "")});
  }
  facts.push_back({"particles", survey.most_particles > survey.first_particles * (1 + 1e-9)
                                    ? fmt::format("{:.0f} at the start, and up to {:.0f}", survey.first_particles,
                                                  survey.most_particles)
                                    : fmt::format("{:.0f}", survey.first_particles)});
}

Fact describe_laser(const Laser& laser, const Space& space) {
  const double cells = laser.cells_per_wavelength(space);
  std::string text = fmt::format("{:.4g} cells per wavelength{}; {:.4g} V/m at the focus", cells,
                                 cells < 10 ? " (too few: use about 20)" : "", laser.beam.amplitude);
  if (laser.missed > 1e-4)
    text += fmt::format("; {:.2g}% of it would leave before the start: give a later peak_time", 100 * laser.missed);
  if (laser.outside > 1e-3)
    text += fmt::format("; {:.2g}% of it crosses its plane outside the domain, and is not sent", 100 * laser.outside);
  return {"laser", text};
}

}  // namespace

std::vector<Fact> describe(const Problem& problem) {
  const Settings& settings = problem.settings;
  const Space& space = settings.space;
  const Clock& clock = problem.clock;
  std::vector<double> spacings;
  for (int a = 0; a < space.dimensions; ++a) spacings.push_back(space.spacing(a));
  std::vector<Fact> facts = {
      {"cells", fmt::format("{} = {}, of {:.4g} m", fmt::join(std::span(space.cells).first(space.dimensions), " x "),
                            volume(box_up_to(space.cells)), fmt::join(spacings, " by "))},
      {"method",
       fmt::format("{} fields, {} pusher, shape {}, {} smoothing passes, {}",
                   field_solver_names[settings.is_ckc ? 1 : 0], pusher_names[static_cast<int>(settings.pusher)],
                   settings.order, settings.smoothing, precision_names[settings.is_double ? 1 : 0])},
      {"time step", fmt::format("{:.4g} s ({}); {} steps to t = {:.6g} s", clock.step, problem.step_reason, clock.steps,
                                clock.time(clock.steps))}};
  if (const Window& window = settings.window; window.exists()) {
    const Index shift = problem.shift_at(clock.steps);
    facts.push_back({"window", fmt::format("moves {} cells along {}, or {:.4g} m", shift, axis_names[window.axis],
                                           static_cast<double>(shift) * space.spacing(window.axis))});
  }
  for (const Laser& laser : settings.lasers) facts.push_back(describe_laser(laser, space));
  describe_plasma(problem, facts);
  const DeviceInfo& device = problem.choice.device;
  const bool is_alone = problem.planned_ranks == 1;
  if (!is_alone) {
    const Cell tile = problem.tile(device.kind);
    const Index tiles = Tiling(problem.layout.store, tile).slots();
    facts.push_back({"ranks", fmt::format("{}, which share {} tiles of {} cells{}", problem.planned_ranks, tiles,
                                          fmt::join(std::span(tile).first(space.dimensions), " x "),
                                          tiles < problem.planned_ranks ? " (some ranks will be idle)" : "")});
  }
  facts.push_back({is_alone ? "memory" : "memory per rank",
                   fmt::format("{} at its largest, of {}", format_bytes(problem.memory_bytes(device.kind)),
                               format_bytes(device.memory))});
  return facts;
}

double estimate_step_seconds(const Problem& problem, Device& device) {
  const Settings& settings = problem.settings;
  const int dimensions = settings.space.dimensions;
  const auto cells = static_cast<double>(volume(box_up_to(problem.layout.store.cells)));
  const double per_cell = problem.survey.most_particles / cells;
  const Index tried_per_cell = std::clamp<Index>(std::llround(per_cell), 1, 32);
  const double work = cells + settings.order * problem.survey.most_particles;
  const double tried_work = per_cell == 0 ? 1 : static_cast<double>(1 + settings.order * tried_per_cell);
  const double enough = device.info().has_own_memory                ? 2e7
                        : device.info().kind == DeviceKind::checked ? 2e3
                                                                    : 3e5 * meanfree::cpu::threads();
  const Index side = std::max<Index>(std::llround(std::pow(std::min(enough, work) / tried_work, 1.0 / dimensions)), 4);
  const std::string size = fmt::format("[{}]", fmt::join(std::vector(dimensions, side), ", "));
  Words keys = {"domain.size=" + size,
                "domain.cells=" + size,
                "time.steps=1",
                "boundary.all=periodic",
                "plasma.background=true",
                fmt::format("plasma.shape={}", settings.order),
                fmt::format("plasma.smoothing={}", settings.smoothing),
                "plasma.field_solver=" + field_solver_names[settings.is_ckc ? 1 : 0],
                "plasma.precision=" + precision_names[settings.is_double ? 1 : 0]};
  if (per_cell > 0) {
    keys.push_back(fmt::format(
        R"(species=[{{name="e", particle="electron", density=1e10, per_cell={}, u_spread=0.05}}])", tried_per_cell));
  }
  const Case trial_case({}, {}, keys);
  const Problem trial(trial_case.root(), {device.info()});
  const std::unique_ptr<Engine> engine = make_engine(trial, device, 0);
  engine->start();
  double fastest = Box::infinity;
  for (int round = 0; round < 5; ++round) {
    const Stopwatch stopwatch;
    engine->advance();
    device.wait();
    fastest = std::min(fastest, stopwatch.seconds());
  }
  return fastest * work / (tried_work * std::pow(side, dimensions) * problem.planned_ranks);
}

}  // namespace meanfree::plasma
