#include "meanfree/fluid/model.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"

namespace meanfree::fluid {
namespace {

/// The errors of walls and of transients grow with the square of tau - 1/2.
constexpr double longest_relaxation = 0.8;

/// (tau - 1/2)(tau_odd - 1/2). At this value a straight wall lies exactly where it should.
constexpr double magic_parameter = 3.0 / 16;

/// The methods by the Reynolds number of one cell, each with a margin to where it fails.
namespace cell_reynolds {
constexpr double for_central_walls = 1;
constexpr double for_trt = 4;
constexpr double for_d3q19 = 20;
constexpr double laminar_with_walls = 40;
constexpr double laminar_without_walls = 200;
}  // namespace cell_reynolds

/// Past its range, TRT stays stable longer if its odd moments relax within a few steps.
constexpr double longest_odd_relaxation = 2;

/// In a slow flow, sound must cross the domain many times in the run for the flow to be incompressible.
constexpr double fewest_sound_crossings = 30;

struct StepChoice {
  double step;
  std::string reason;
  FlowEstimate::Speed speed;
};

StepChoice choose_step(const Settings& settings, const FlowEstimate& estimate, double end) {
  const double spacing = settings.grid.spacing;
  FlowEstimate::Speed speed = estimate.speed(end);
  if (settings.speed) speed = {*settings.speed, "fluid.speed"};
  if (settings.time.step) return {*settings.time.step, "as given", speed};

  const double for_mach = settings.mach * sound_speed * spacing / speed.value;
  const double for_relaxation = (longest_relaxation - 0.5) / 3 * spacing * spacing / settings.viscosity;
  if (for_mach <= for_relaxation) return {for_mach, fmt::format("for Mach {:g}", settings.mach), speed};
  const double crossing = static_cast<double>(std::ranges::max(settings.grid.cells)) / sound_speed;
  const double for_sound = settings.time.end.value_or(0) / (fewest_sound_crossings * crossing);
  if (for_sound > 0 && for_sound < for_relaxation && settings.has(FaceKind::outlet)) {
    // Not so short that the relaxation time comes near 1/2.
    return {std::max(for_sound, for_relaxation / 10), "so that the pressure settles quickly", speed};
  }
  return {for_relaxation, "to keep the relaxation time accurate", speed};
}

/// With a number of steps, the end depends on the step, which depends on the speeds reached by the end.
StepChoice choose_step(const Settings& settings, const FlowEstimate& estimate) {
  if (settings.time.end) return choose_step(settings, estimate, *settings.time.end);
  const auto steps = static_cast<double>(settings.time.steps.value_or(0));
  double too_late = steps * choose_step(settings, estimate, 0).step;
  StepChoice safe = choose_step(settings, estimate, too_late);
  while (steps * safe.step < 0.9 * too_late) {
    const double end = std::sqrt(steps * safe.step * too_late);
    const StepChoice trial = choose_step(settings, estimate, end);
    if (steps * trial.step <= end) too_late = end;
    safe = {std::max(safe.step, std::min(trial.step, end / steps)), trial.reason, trial.speed};
  }
  return safe;
}

void choose_method(const Settings& settings, const FlowEstimate& estimate, Model& model) {
  const double reynolds = model.cell_reynolds;
  model.collision =
      settings.collision.value_or(reynolds <= cell_reynolds::for_trt ? Collision::trt : Collision::cumulant);
  const bool is_cumulant = model.collision == Collision::cumulant;
  const int in_3d = is_cumulant && reynolds > cell_reynolds::for_d3q19 ? D3Q27::size : D3Q19::size;
  model.velocities = settings.velocities.value_or(settings.grid.dimensions == 2 ? D2Q9::size : in_3d);
  const double laminar =
      std::isfinite(estimate.gap()) ? cell_reynolds::laminar_with_walls : cell_reynolds::laminar_without_walls;
  model.terms = {.force = !is_zero(settings.acceleration.formula),
                 .eddies = settings.eddies.value_or(reynolds > laminar)};
  model.central_walls = model.collision == Collision::trt && reynolds <= cell_reynolds::for_central_walls;
}

Relaxation<double> choose_relaxation(const Settings& settings, const Model& model) {
  const double excess_time = 3 * settings.viscosity / (model.velocity_unit * settings.grid.spacing);
  const double rate = 1 / (0.5 + excess_time);
  const double magic_time = 0.5 + magic_parameter / excess_time;
  const bool in_range = model.cell_reynolds <= cell_reynolds::for_trt;
  const double odd_rate = 1 / (in_range ? magic_time : std::min(magic_time, longest_odd_relaxation));

  // The expected momentum becomes about 64: far from both ends of the range of 16-bit numbers.
  const double lattice_speed = model.speed.value / model.velocity_unit;
  const double density =
      lattice_speed > 0 ? std::exp2(std::clamp(std::round(std::log2(64 / lattice_speed)), 8.0, 60.0)) : 1024;
  const bool is_bgk = model.collision == Collision::bgk;
  return {.density = density,
          .inverse_density = 1 / density,
          .next_density = density,
          .gain = 1,
          .time = 0.5 + excess_time,
          .rate = rate,
          .odd_rate = is_bgk ? rate : odd_rate,
          .odd_follows = is_bgk ? 1.0 : 0.0,
          .eddy_factor = 18 * settings.smagorinsky_constant * settings.smagorinsky_constant};
}

/// An outlet that absorbs sound also resists changes of the flow through it. That is harmless where inlets set
/// the flow, but wrong where pressure or a force does, and needless where friction damps sound sooner.
bool should_absorb(const Settings& settings, const FlowEstimate& estimate, const Model& model, int face) {
  const bool is_driven =
      estimate.pressure_drives(model.clock.time(model.clock.steps)) || !is_zero(settings.acceleration.formula);
  const bool has_choice_of_way = std::ranges::count(settings.faces, FaceKind::outlet, &Face::kind) > 1;
  const double damping_rate = 6 * settings.viscosity / (estimate.gap() * estimate.gap());
  const double crossing_time = settings.grid.box().size()[axis_of(face)] / (sound_speed * model.velocity_unit);
  return !(is_driven && has_choice_of_way) && damping_rate * crossing_time < 0.25;
}

}  // namespace

Model choose_model(const Settings& settings, const MaterialMap& map) {
  const FlowEstimate estimate(settings, map);
  const StepChoice choice = choose_step(settings, estimate);
  Model model{.clock = settings.time.clock(choice.step), .step_reason = choice.reason, .speed = choice.speed};
  model.velocity_unit = settings.grid.spacing / model.clock.step;
  model.cell_reynolds = model.speed.value * settings.grid.spacing / settings.viscosity;

  choose_method(settings, estimate, model);
  model.relaxation = choose_relaxation(settings, model);

  model.pressure_unit = settings.density * model.velocity_unit * model.velocity_unit / 3;
  model.reference_pressure = estimate.reference_pressure();
  if (!std::isnormal(model.pressure_unit) || !std::isnormal(model.relaxation.rate)) {
    throw InputError(fmt::format("{}: the time step comes to {:g} s, which is out of range; check the case's units",
                                 settings.time.place, model.clock.step));
  }
  for (int face = 0; face < std::ssize(settings.faces); ++face) {
    const Face& given = settings.faces[face];
    model.absorbs[face] =
        given.kind == FaceKind::outlet && given.absorb.value_or(should_absorb(settings, estimate, model, face));
  }
  return model;
}

}  // namespace meanfree::fluid
