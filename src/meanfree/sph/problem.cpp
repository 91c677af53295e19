#include "meanfree/sph/problem.hpp"

#include <fmt/format.h>

#include <numbers>

#include "meanfree/run/device_choice.hpp"

namespace meanfree::sph {
namespace {

/// Then the density changes by about 1%.
constexpr double mach_number = 0.1;

/// Physical and artificial viscosity together are at least this α, which keeps the particles in order.
constexpr double least_viscosity = 0.02;

/// For each particle, without its pairs.
constexpr double liquid_bytes = 400;

double neighbours_within(const Settings& settings, double radius) {
  const double reach = radius / settings.spacing;
  return std::numbers::pi * reach * reach * (settings.space.dimensions == 3 ? 4 * reach / 3 : 1);
}

/// A rough one is enough to refuse a case that is too large, and takes no time.
Census take_census(const Settings& settings, const Circumstances& circumstances) {
  const Ranks& ranks = circumstances.ranks;
  const double most_bytes = liquid_bytes * settings.lattice_cells() / ranks.count();
  const double room = ranks.max(roomiest_device(circumstances.device, most_bytes).memory);
  if (most_bytes > room && circumstances.planned_ranks == 0) {
    if (Census rough(settings, ranks, 3e5); liquid_bytes * rough.liquid / ranks.count() > room) return rough;
  }
  return {settings, ranks, 1e7};
}

}  // namespace

Problem::Problem(const Value& root, const Circumstances& circumstances)
    : settings(root),
      ranks(circumstances.ranks),
      planned_ranks(std::max(circumstances.planned_ranks, ranks.count())),
      census(take_census(settings, circumstances)),
      sound_speed(settings.sound_speed.value_or(census.speed > 0 ? census.speed / mach_number : 1)),
      reach{2 * settings.smoothing_length, settings.spacing, settings.space.dimensions} {
  const double physical =
      2 * (settings.space.dimensions + 2) * settings.viscosity / (sound_speed * settings.smoothing_length);
  artificial_viscosity = settings.artificial_viscosity.value_or(std::max(least_viscosity - physical, 0.0));
  if (circumstances.checkpoint != nullptr) {
    sound_speed = circumstances.checkpoint->one<double>("sph.sound_speed");
    artificial_viscosity = circumstances.checkpoint->one<double>("sph.artificial_viscosity");
  }
  if (settings.sound_speed && sound_speed < census.speed) {
    root["sph"]["sound_speed"].fail(fmt::format(
        "is below the {:.3g} m/s that the liquid may reach; give about ten times that, or remove it", census.speed));
  }
  const double step = stable_step(0, norm(settings.gravity_at(0)));
  if (settings.time.step > 1.25 * step) {
    root["time"]["step"].fail(
        fmt::format("is unstable; give {:.3g} s at most, or remove it, and the step adapts", step));
  }
  const auto objection = [&](const DeviceInfo& device) -> std::string {
    if (device.kind == DeviceKind::opencl) return "SPH does not run on OpenCL; use --device cpu or cuda";
    if (circumstances.planned_ranks > 0) return {};
    return memory_refusal(settings.origin, memory_bytes(device.kind), device, ranks, "use a wider spacing");
  };
  const double step_seconds = 1e-9 * census.liquid * neighbours_within(settings, reach.cutoff) / ranks.count();
  choice = choose_device_together(ranks, circumstances.device,
                                  {step_seconds, static_cast<double>(settings.time.clock(step).steps), objection});
}

double Problem::stable_step(double speed, double acceleration) const {
  const double h = settings.smoothing_length;
  const double viscosity = settings.viscosity + artificial_viscosity * sound_speed * h / 8;
  return std::min({0.6 * h / (sound_speed + speed), 0.35 * std::sqrt(h / acceleration), 0.125 * h * h / viscosity});
}

Space Problem::space() const {
  Space made = settings.space;
  made.cells = {};
  if (std::exchange(made.dimensions, 3) == 2) {
    made.size[2] = 1e-6 * settings.spacing;
    made.lower[2] = -made.size[2] / 2;
  }
  return made;
}

double Problem::memory_bytes(DeviceKind kind) const {
  const double listed =
      (kind == DeviceKind::cpu ? 0.4 : 0.7) * neighbours_within(settings, reach.listed() + 1.2 * settings.spacing);
  return program_bytes + (kind == DeviceKind::checked ? 6 : 1) *
                             ((liquid_bytes + listed) * census.liquid + 250 * census.walls) / planned_ranks;
}

std::vector<Fact> Problem::facts(const Clock& clock) const {
  std::vector<Fact> facts = {
      {"particles", fmt::format("{}{:.0f} of liquid and {:.0f} in walls, {:.4g} m apart",
                                census.is_exact ? "" : "about ", census.liquid, census.walls, settings.spacing)},
      {"kernel", fmt::format("Wendland, with a smoothing length of {:.4g} m and about {:.0f} neighbours",
                             settings.smoothing_length, neighbours_within(settings, reach.cutoff))},
      {"sound speed", fmt::format("{:.4g} m/s ({}), for speeds up to {:.4g} m/s", sound_speed,
                                  settings.sound_speed ? "given" : "chosen", census.speed)},
      {"viscosity", fmt::format("{:.4g} m^2/s, and an artificial one of {:.3g}, which acts as {:.3g} m^2/s",
                                settings.viscosity, artificial_viscosity, added_viscosity())},
      {"time step",
       fmt::format("{:.4g} s ({}); {}{} steps to {}", clock.step, clock.now ? "it adapts" : "given",
                   clock.now && settings.time.end ? "about " : "", clock.steps, clock.label(clock.steps, 3))}};
  for (const Body& body : settings.bodies) {
    if (!body.note.empty()) facts.push_back({"body", body.name + ": " + body.note});
  }
  facts.push_back(
      {planned_ranks == 1 ? "memory" : "memory per rank",
       fmt::format("{} of {}", format_bytes(memory_bytes(choice.device.kind)), format_bytes(choice.device.memory))});
  return facts;
}

void save_choices(const Problem& problem, CheckpointWriter& writer) {
  writer.put("sph.sound_speed", std::array{problem.sound_speed});
  writer.put("sph.artificial_viscosity", std::array{problem.artificial_viscosity});
}

}  // namespace meanfree::sph
