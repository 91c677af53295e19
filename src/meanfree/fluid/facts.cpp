#include "meanfree/fluid/facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "meanfree/base/stopwatch.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/fluid/cpu/row_schedule.hpp"
#include "meanfree/fluid/engine.hpp"

namespace meanfree::fluid {
namespace {

std::string lattice_name(const Problem& problem) {
  return fmt::format("D{}Q{}", problem.settings.grid.dimensions, problem.model.velocities);
}

/// The length for the Reynolds number: the width of the first opening, or of the first body, or else of the domain.
std::pair<double, std::string> typical_length(const Settings& settings, const MaterialMap& map) {
  const Grid& grid = map.grid();
  if (!settings.openings.empty()) {
    const double area = settings.openings[0].section.area();
    return {grid.dimensions == 2 ? area : std::sqrt(4 * area / std::numbers::pi), settings.openings[0].name};
  }
  if (map.bodies().empty()) {
    double narrowest = Box::infinity;
    for (int a = 0; a < grid.dimensions; ++a) {
      if (!grid.periodic[a]) narrowest = std::min(narrowest, grid.box().size()[a]);
    }
    return {std::isfinite(narrowest) ? narrowest : std::ranges::max(grid.box().size()), "the domain"};
  }
  // The middle one of three is a rod's or a pipe's diameter, and a plate's width.
  Point across = map.cells_across(1);
  std::ranges::sort(across);
  return {grid.spacing * (across[1] > 1 ? across[1] : across[2]), map.bodies()[0].name};
}

/// The map may be of a coarser grid than the one with this spacing.
Fact describe_body(const MaterialMap& map, int material, double spacing) {
  const Body& body = map.bodies()[material - 1];
  const int dimensions = map.grid().dimensions;
  const Point across = (map.grid().spacing / spacing) * map.cells_across(material);
  std::string text = fmt::format("{:.1f} cells across, solid in {:.6g} m^{}",
                                 fmt::join(across.begin(), across.begin() + dimensions, " x "),
                                 static_cast<double>(map.cells_of(material)) * map.grid().cell_volume(), dimensions);
  if (!body.note.empty()) text += "; " + body.note;
  const Box bounds = body.shape->bounds();
  const Box domain = map.grid().box().grown(1e-3 * map.grid().spacing);
  for (int a = 0; a < dimensions; ++a) {
    const bool sticks_out = (bounds.lower[a] < domain.lower[a]) != (bounds.upper[a] > domain.upper[a]);
    if (map.grid().periodic[a] && sticks_out) {
      text += fmt::format("; cut off by a periodic {} face, not wrapped", axis_names[a]);
    }
  }
  return {"body " + body.name, text};
}

std::string describe_range(double least, double most) {
  return least == most ? fmt::format("{:.0f}", most) : fmt::format("{:.0f} to {:.0f}", least, most);
}

void describe_plan(const Problem& problem, const Plan& plan, std::vector<Fact>& facts) {
  const int ranks = problem.partition().decomposition().ranks();
  const Index halo = problem.partition().halo();
  facts.push_back({"ranks", fmt::format("{}, with {} fluid cells each", ranks,
                                        describe_range(plan.fewest_cells, plan.most_cells))});
  if (plan.idle_ranks > 0)
    facts.back().text += fmt::format("; {} stay idle, since the grid has too few rows", plan.idle_ranks);
  facts.push_back({"memory per rank",
                   fmt::format("up to {}; {} in all", format_bytes(plan.most_bytes), format_bytes(plan.all_bytes))});
  facts.push_back({"halo per rank", halo == 0
                                        ? "0 bytes"
                                        : fmt::format("up to {} once in {} steps, which is {} for each",
                                                      format_bytes(plan.most_halo_bytes), halo,
                                                      format_bytes(plan.most_halo_bytes / static_cast<double>(halo)))});
  if (const double ratio = plan.map.grid().spacing / problem.settings.grid.spacing; ratio > 1) {
    facts.push_back(
        {"estimated",
         fmt::format("on cells {:.3g} times as large; the run checks bodies and formulas on its own", ratio)});
  }
}

}  // namespace

std::vector<Fact> describe(const Problem& problem) {
  const Settings& settings = problem.settings;
  const Model& model = problem.model;
  const Grid& grid = settings.grid;
  const MaterialMap& map = problem.plan ? problem.plan->map : problem.map;
  const auto [length, measured] = typical_length(settings, map);
  const bool is_exact = map.grid().count() == grid.count();
  const double fluid_share = static_cast<double>(map.fluid_cells()) / static_cast<double>(map.grid().count());
  const double mach = model.mach(model.forecast.speed);
  std::vector<Fact> facts = {
      {"grid", fmt::format("{} cells of {:.4g} m, {} of them fluid",
                           fmt::join(grid.cells.begin(), grid.cells.begin() + grid.dimensions, " x "), grid.spacing,
                           is_exact ? std::to_string(map.fluid_cells())
                                    : fmt::format("about {:.3g}", fluid_share * static_cast<double>(grid.count())))},
      {"method",
       fmt::format("{}, {}, {}, {}", lattice_name(problem), collision_names[static_cast<int>(model.collision)],
                   model.terms.eddies ? "smagorinsky" : "no turbulence model",
                   precision_names[static_cast<int>(settings.precision)])},
      {"speed", fmt::format("{:.4g} m/s ({})", model.forecast.speed, model.forecast.speed_source)},
      {"time step", fmt::format("{:.4g} s ({}); {}{} steps to t = {:.6g} s", model.clock.step, model.step_reason,
                                settings.time.until_steady ? "until steady, or at most " : "", model.clock.steps,
                                model.clock.time(model.clock.steps))},
      {"Mach number",
       fmt::format("{:.3g}{}", mach, mach > 1.001 * largest_mach ? " (too high: shorten or remove time.step)" : "")},
      {"Reynolds number", fmt::format("{:.5g} at {:.4g} m/s over {:.4g} m ({}); up to {:.3g} over a cell",
                                      model.forecast.driving_speed * length / settings.viscosity,
                                      model.forecast.driving_speed, length, measured, model.cell_reynolds)},
      {"relaxation time", fmt::format("{:.6g} steps{}", model.relaxation.time,
                                      model.relaxation.time > 2 ? " (inaccurate: shorten or remove time.step)" : "")}};

  constexpr int most_listed = 50;
  const auto bodies = static_cast<int>(problem.bodies().size());
  for (int material = 1; material <= std::min(bodies, most_listed); ++material) {
    facts.push_back(describe_body(map, material, grid.spacing));
  }
  if (bodies > most_listed) facts.push_back({"more bodies", std::to_string(bodies - most_listed)});
  for (const Opening& opening : settings.openings) {
    facts.push_back(
        {opening.name, fmt::format("{:.4g} m^{} of its disc are open", opening.section.area(), grid.dimensions - 1)});
  }
  for (const FaceLinks::Outlet& outlet : problem.faces.outlets) {
    facts.push_back({"outlet " + settings.name_of(outlet.boundary),
                     model.absorbs[outlet.boundary] != 0 ? "lets sound leave" : "holds its pressure at every instant"});
  }
  if (problem.plan) {
    describe_plan(problem, *problem.plan, facts);
    return facts;
  }
  const Ranks& ranks = problem.ranks();
  const DeviceInfo& device = problem.choice.device;
  if (ranks.count() > 1) {
    double cells = 0;
    for (const Index row : problem.partition().own_rows()) cells += static_cast<double>(map.fluid_cells_in(row));
    const double fewest = ranks.min(cells);
    facts.push_back({"ranks", fmt::format("{}, with {} fluid cells each, and messages once in {} steps", ranks.count(),
                                          describe_range(fewest, ranks.max(cells)), problem.partition().halo())});
  }
  facts.push_back(
      {ranks.count() > 1 ? "memory per rank" : "memory",
       fmt::format("{} of {}", format_bytes(ranks.max(problem.memory_bytes(device))), format_bytes(device.memory))});
  return facts;
}

double estimate_step_seconds(const Problem& problem, Device& device) {
  const Settings& settings = problem.settings;
  // As long as the case's rows, and large enough to keep the threads busy.
  const Index length = std::min<Index>(settings.grid.cells[0], 4096);
  const Index enough = device.info().has_own_memory                ? 8'000'000
                       : device.info().kind == DeviceKind::checked ? 4'000
                                                                   : Index{200'000} * cpu::threads();
  const Index rows = divide_up(
      std::min(divide_up(problem.map.fluid_cells(), problem.partition().decomposition().ranks()), enough), length);
  const Index side = std::llround(std::sqrt(rows));
  const std::string size = settings.grid.dimensions == 2 ? fmt::format("[{}, {}]", length, rows)
                                                         : fmt::format("[{0}, {1}, {1}]", length, side);
  const Case trial_case({}, {},
                        {"domain.size=" + size, "domain.cells=" + size, "time.steps=1", "boundary.all=wall",
                         "fluid.viscosity=1", "fluid.density=1", "fluid.lattice=" + lattice_name(problem),
                         "fluid.collision=" + collision_names[static_cast<int>(problem.model.collision)],
                         "fluid.precision=" + precision_names[static_cast<int>(settings.precision)],
                         problem.model.terms.eddies ? "fluid.turbulence=smagorinsky" : "fluid.turbulence=none"});
  const Problem trial(trial_case.root(), {device.info()});
  const std::unique_ptr<Engine> engine = make_engine(trial, device);
  double fastest = Box::infinity;
  for (Index round = 1; round <= 3; ++round) {
    Engine::Loads none;
    const Stopwatch stopwatch;
    engine->advance_to(round * round_steps, none, false);
    device.wait();
    fastest = std::min(fastest, stopwatch.seconds() / round_steps);
  }
  return fastest * (problem.plan ? problem.plan->most_work : total_work(problem)) / total_work(trial);
}

}  // namespace meanfree::fluid
