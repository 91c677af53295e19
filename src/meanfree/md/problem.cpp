#include "meanfree/md/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "meanfree/run/device_choice.hpp"

namespace meanfree::md {
namespace {

const Words thermostat_names = {"langevin", "nose-hoover"};

const Units& read_units(const Value& root) {
  for (const char* key : {"domain", "body"}) {
    if (root.find(key)) root[key].fail("molecular dynamics takes its box from [atoms], and has no bodies; remove this");
  }
  Words names;
  for (const Units& units : unit_systems) names.emplace_back(units.name);
  return unit_systems[root["md"].allow({"units", "precision", "dimensions"})["units"].choice(names)];
}

Clock read_clock(const Value& table, const Units& units) {
  const TimeSettings time(table);
  if (!time.step) table.fail(fmt::format("give the 'step', in {}", units.time));
  Clock clock = time.clock(*time.step);
  clock.unit = units.time;
  return clock;
}

Thermostat read_thermostat(const Value& table, const System& system, const Clock& clock) {
  table.allow({"kind", "temperature", "damping"});
  const Thermostat thermostat{static_cast<Thermostat::Kind>(1 + table["kind"].choice(thermostat_names)),
                              table["temperature"].number(), table["damping"].positive()};
  if (thermostat.temperature < 0) table["temperature"].fail("is negative; give 0 or more");
  if (thermostat.kind != Thermostat::Kind::nose_hoover) return thermostat;
  if (thermostat.temperature == 0 || system.count == 1)
    table.fail("nose-hoover needs a temperature above 0, and two atoms; use langevin");
  if (system.is_at_rest)
    table.fail("nose-hoover cannot heat atoms that all rest; give atoms.temperature, or use langevin");
  if (thermostat.damping < 4 * clock.step) {
    table["damping"].fail(fmt::format("is {:.3g} steps, which is unstable; give a time of about 100 steps",
                                      thermostat.damping / clock.step));
  }
  return thermostat;
}

double density_of(const System& system) { return static_cast<double>(system.count) / system.box.volume; }

/// Within a distance of an atom, at the mean density.
double neighbours_within(const System& system, double radius) {
  return density_of(system) * std::numbers::pi * radius * radius * (system.box.dimensions == 3 ? 4 * radius / 3 : 1);
}

}  // namespace

Problem::Problem(const Value& root, const Circumstances& circumstances)
    : ranks(circumstances.ranks),
      planned_ranks(std::max(circumstances.planned_ranks, ranks.count())),
      units(read_units(root)),
      is_double(root["md"].find("precision") && root["md"]["precision"].choice({"mixed", "float64"}) == 1),
      seed(root.find("seed") ? root["seed"].count(0) : 0),
      system(read_system(root, units, root["md"].find("dimensions"))),
      potentials(read_potentials(root, system)),
      force_field(system, potentials, is_double),
      clock(read_clock(root["time"], units)) {
  const SimulationBox& box = system.box;
  double cutoff = 0;
  for (const int chosen : potentials.chosen) cutoff = std::max(cutoff, potentials.all[chosen].cutoff);
  // Where the mean density is low, atoms may still gather into drops.
  reach = {cutoff, std::min(std::pow(density_of(system), -1.0 / box.dimensions), cutoff / 2.3), box.dimensions,
           box.axes};
  if (const auto table = root.find("thermostat")) thermostat = read_thermostat(*table, system, clock);
  if (const double images = held_atoms(reach.listed()) * planned_ranks / static_cast<double>(system.count);
      images > 1e5 && images > planned_ranks) {
    root["pair"].fail(
        fmt::format("a cutoff of {:g} reaches {:.3g} images of the box, whose narrowest side is {:g}; check the units, "
                    "or give a larger box",
                    cutoff, images, std::ranges::min(std::span(box.heights).first(box.dimensions))));
  }
  try {
    [[maybe_unused]] const pairs::Frame frame(box.space(), reach);
  } catch (const InputError& error) {
    root["atoms"].fail(fmt::format("{}. Check the units, or give a smaller box", error.what()));
  }
  const auto objection = [&](const DeviceInfo& device) -> std::string {
    if (device.kind == DeviceKind::opencl) return "molecular dynamics does not run on OpenCL; use --device cpu or cuda";
    if (circumstances.planned_ranks > 0) return {};
    return memory_refusal(root["atoms"].origin(), memory_bytes(device.kind), device, ranks,
                          "use fewer atoms or a shorter cutoff");
  };
  const double step_seconds =
      4e-10 * (neighbours_within(system, cutoff) + 20) * static_cast<double>(system.count) / ranks.count();
  choice =
      choose_device_together(ranks, circumstances.device, {step_seconds, static_cast<double>(clock.steps), objection});
}

double Problem::held_atoms(double width) const {
  const SimulationBox& box = system.box;
  const double parts = std::pow(planned_ranks, 1.0 / box.dimensions);
  double count = static_cast<double>(system.count) / planned_ranks;
  for (int a = 0; a < box.dimensions; ++a)
    count *= box.periodic[a] ? 1 + 2 * width * parts / box.heights[a]
                             : std::min(1 + 2 * width * parts / box.heights[a], parts);
  return count;
}

double Problem::memory_bytes(DeviceKind kind) const {
  // Two lists of 4 bytes for each 16 pairs. A CPU lists most of them once.
  const double listed =
      neighbours_within(system, reach.listed() + 1.2 * reach.spacing) * (kind == DeviceKind::cpu ? 0.33 : 0.63);
  const double bytes =
      (is_double ? 260 : 240) * held_atoms(reach.listed()) + listed * static_cast<double>(system.count) / planned_ranks;
  return program_bytes + bytes * (kind == DeviceKind::checked ? 6 : 1);
}

std::vector<Fact> Problem::facts() const {
  const SimulationBox& box = system.box;
  Words types;
  for (Index type = 0; type < system.types(); ++type) {
    types.push_back(
        fmt::format("{} of type {} with mass {:g}", system.counts[type], system.type_name(type), system.masses[type]));
  }
  const bool is_tilted = std::ranges::any_of(box.axes, [](const Point& axis) { return norm(axis) > 1 + 1e-12; });
  std::vector<Fact> facts = {{"atoms", fmt::format("{}: {}", system.count, fmt::join(types, "; "))},
                             {"box", fmt::format("{:.6g} {} between its faces{}; a density of {:.6g}",
                                                 fmt::join(std::span(box.heights).first(box.dimensions), " by "),
                                                 units.length, is_tilted ? ", tilted" : "", density_of(system))}};
  for (const Potential& potential : potentials.all) {
    facts.push_back({"pair", fmt::format("{}, up to {:g} {}{}", potential.description, potential.cutoff, units.length,
                                         potential.shifts ? ", shifted" : "")});
  }
  if (system.has_pair_coefficients)
    facts.push_back({"Pair Coeffs", "those in the file are ignored; the [[pair]] tables count"});
  if (force_field.form == ForceField::Form::splines) {
    facts.push_back({"splines", fmt::format("within {:.1e} of the potentials, with {} segments for each halving of r",
                                            force_field.error, 2 << force_field.spline.bits)});
  }
  facts.push_back(
      {"neighbours", fmt::format("about {:.3g} within the cutoff; forces in {}",
                                 neighbours_within(system, reach.cutoff), is_double ? "float64" : "float32")});
  facts.push_back({"thermostat", thermostat.kind == Thermostat::Kind::none
                                     ? "none, so the energy is constant"
                                     : fmt::format("{} at {:g}, over {:.4g} steps",
                                                   thermostat_names[static_cast<int>(thermostat.kind) - 1],
                                                   thermostat.temperature, thermostat.damping / clock.step)});
  facts.push_back({"time step", fmt::format("{:g} {}; {} steps to {}", clock.step, units.time, clock.steps,
                                            clock.label(clock.steps))});
  facts.push_back(
      {planned_ranks == 1 ? "memory" : "memory per rank",
       fmt::format("{} of {}", format_bytes(memory_bytes(choice.device.kind)), format_bytes(choice.device.memory))});
  return facts;
}

}  // namespace meanfree::md
