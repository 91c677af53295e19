#include "meanfree/fluid/model.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/fluid/time_step.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree::fluid {
namespace {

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

  // The expected momentum or pressure becomes about 64: far from both ends of the range of 16-bit numbers. Wider ones
  // need no scaling, and so their bits do not depend on how far the forecast looks.
  const double amplitude =
      std::max(model.forecast.speed, model.forecast.head / model.velocity_unit) / model.velocity_unit;
  const bool scales = settings.precision == Precision::float16 && amplitude > 0;
  const double density = scales ? std::exp2(std::clamp(std::round(std::log2(64 / amplitude)), 8.0, 60.0)) : 1024;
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
bool should_absorb(const FlowEstimate& estimate, const Model& model) {
  const double crossing_time = estimate.length() / (sound_speed * model.velocity_unit);
  return !model.forecast.is_pressure_driven && estimate.friction_rate() * crossing_time < 0.5;
}

/// Calls `visit(name, member)` for all that was chosen. With a later end or by a later version, it could be chosen
/// otherwise, and the state would then mean something else.
template <class AnyModel, class Visit>
void for_each_choice(AnyModel& model, const Visit& visit) {
  visit("velocities", model.velocities);
  visit("collision", model.collision);
  visit("eddies", model.terms.eddies);
  visit("central_walls", model.central_walls);
  visit("density", model.relaxation.density);
  visit("odd_rate", model.relaxation.odd_rate);
  visit("odd_follows", model.relaxation.odd_follows);
  visit("reference_pressure", model.reference_pressure);
  visit("speed", model.forecast.speed);
  visit("is_pressure_driven", model.forecast.is_pressure_driven);
  for (int n = 0; n < std::ssize(model.absorbs); ++n) {
    visit("absorbs_" + (n < first_opening ? face_name(n) : std::to_string(n - first_opening + 1)), model.absorbs[n]);
  }
}

}  // namespace

void save_choices(const Model& model, CheckpointWriter& writer) {
  writer.put("time_step", std::array{model.clock.step});
  for_each_choice(model, [&](const std::string& name, auto value) {
    writer.put("fluid." + name, std::array{static_cast<double>(value)});
  });
}

Model choose_model(const Settings& settings, const MaterialMap& map, const Drainage& drainage,
                   const CheckpointReader* checkpoint) {
  const FlowEstimate estimate(settings, map, drainage);
  Settings timed = settings;
  if (checkpoint != nullptr) timed.time.step = checkpoint->one<double>("time_step");
  const StepChoice choice = choose_step(timed, estimate);
  Model model{.clock = timed.time.clock(choice.step), .step_reason = choice.reason, .forecast = choice.forecast};
  model.velocity_unit = settings.grid.spacing / model.clock.step;
  model.cell_reynolds = model.forecast.speed * settings.grid.spacing / settings.viscosity;

  choose_method(settings, estimate, model);
  model.relaxation = choose_relaxation(settings, model);

  model.pressure_unit = settings.density * model.velocity_unit * model.velocity_unit / 3;
  model.reference_pressure = estimate.reference_pressure();
  if (!std::isnormal(model.pressure_unit) || !std::isnormal(model.relaxation.rate)) {
    throw InputError(fmt::format("{}: the time step comes to {:g} s, which is out of range; check the case's units",
                                 settings.time.place, model.clock.step));
  }
  model.absorbs.resize(first_opening + settings.openings.size());
  for (const int boundary : settings.boundaries()) {
    const Face& given = settings.boundary(boundary);
    if (given.kind == FaceKind::outlet && given.absorb.value_or(should_absorb(estimate, model)))
      model.absorbs[boundary] = 1;
  }
  if (checkpoint != nullptr) {
    model.step_reason = "as in the checkpoint";
    for_each_choice(model, [&]<class T>(const std::string& name, T& value) {
      value = static_cast<T>(checkpoint->one<double>("fluid." + name));
    });
    if (choice.forecast.speed > 1.05 * model.forecast.speed) {
      model.forecast.speed_source = fmt::format(
          "as in the checkpoint, but {:.4g} m/s is now expected, at a higher Mach number", choice.forecast.speed);
    }
  }
  return model;
}

}  // namespace meanfree::fluid
