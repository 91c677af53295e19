#include "meanfree/fluid/time_step.hpp"

#include <fmt/format.h>

#include <utility>

#include "meanfree/base/error.hpp"
#include "meanfree/fluid/physics/lattice.hpp"

namespace meanfree::fluid {
namespace {

/// The errors of walls and of transients grow with the square of tau - 1/2.
constexpr double longest_relaxation = 0.8;

/// The share by which the pressure drop along the flow may change the lattice's density.
constexpr double largest_compression = 0.03;

/// The phase, in radians, by which an oscillation may advance while sound crosses the domain.
constexpr double largest_lag = 0.1;

/// How often sound crosses the domain in a slow flow's run, and how often the pressure diffuses through it.
constexpr double fewest_crossings = 30;
constexpr double fewest_settlings = 10;

/// These limits on the speed of sound lengthen a run by no more than this factor.
constexpr double deepest_cut = 30;

/// Sound carries the pressure from one open face to another, and must be quick about it.
void shorten_for_sound(const Settings& settings, const FlowEstimate& estimate, bool is_slow, StepChoice& choice) {
  const double shortest = choice.step / deepest_cut;
  const auto require = [&](double speed_of_sound, const char* reason) {
    const double step = std::max(sound_speed * settings.grid.spacing / speed_of_sound, shortest);
    if (step >= choice.step) return;
    choice.step = step;
    choice.reason = reason;
  };
  const double length = estimate.length();
  require(std::sqrt(choice.forecast.head / largest_compression),
          "so that the pressure drop does not compress the fluid");
  require(choice.forecast.frequency * length / largest_lag, "so that the pressure keeps up with the oscillation");
  if (const double end = settings.time.end.value_or(0); end > 0 && is_slow) {
    const double for_diffusion = length * std::sqrt(0.4 * fewest_settlings * estimate.friction_rate() / end);
    require(std::max(fewest_crossings * length / end, for_diffusion), "so that the pressure settles quickly");
  }
}

StepChoice choose_step(const Settings& settings, const FlowEstimate& estimate, double end) {
  Forecast forecast = estimate.until(end);
  if (settings.speed) {
    forecast.speed = forecast.driving_speed = *settings.speed;
    forecast.speed_source = "fluid.speed";
  }
  if (settings.time.step) return {*settings.time.step, "as given", forecast};

  const double spacing = settings.grid.spacing;
  const double for_mach = settings.mach * sound_speed * spacing / forecast.speed;
  const double for_relaxation = (longest_relaxation - 0.5) / 3 * spacing * spacing / settings.viscosity;
  const bool is_slow = for_relaxation < for_mach;
  StepChoice choice{std::min(for_mach, for_relaxation),
                    is_slow ? "to keep the relaxation time accurate" : fmt::format("for Mach {:g}", settings.mach),
                    forecast};
  shorten_for_sound(settings, estimate, is_slow, choice);
  return choice;
}

}  // namespace

StepChoice choose_step(const Settings& settings, const FlowEstimate& estimate) {
  if (settings.time.end) return choose_step(settings, estimate, *settings.time.end);

  // With a number of steps, the end depends on the step, which depends on the speeds reached by the end. So search
  // for the latest end that its own step reaches, and look at no formula far beyond that.
  const auto steps = static_cast<double>(settings.time.steps.value_or(0));
  StepChoice at_start = choose_step(settings, estimate, 0);
  if (steps == 0 || !std::isfinite(at_start.step)) return at_start;
  const auto is_reached = [&](double step) {
    try {
      bool reaches = false;
      estimate.ranks().together([&] { reaches = choose_step(settings, estimate, steps * step).step >= step; });
      return reaches;
    } catch (const InputError&) {
      return false;
    }
  };
  double too_long = at_start.step;
  double step = too_long;
  for (int tries = 0; !settings.time.step && tries < 12 && !is_reached(step); ++tries) {
    too_long = std::exchange(step, step / 16);
  }
  while (too_long > 1.1 * step) {
    const double between = step * std::sqrt(too_long / step);
    (is_reached(between) ? step : too_long) = between;
  }
  // A formula that fails just after this end is what stopped the search, and the run would meet it.
  StepChoice choice = choose_step(settings, estimate, steps * too_long);
  choice.step = std::max(choice.step, step);
  return choice;
}

}  // namespace meanfree::fluid
