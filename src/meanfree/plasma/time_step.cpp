#include "meanfree/plasma/time_step.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/base/physical_constants.hpp"

namespace meanfree::plasma {
namespace {

/// Where ωp dt would be above the first, a chosen step makes it the second. Frequencies are then 0.2% too high.
constexpr double coarsest_phase = 0.6;
constexpr double fine_phase = 0.2;

/// The shortest wave is unstable if (dt / light_limit)² + (ωp dt / 2)² > 1, unless smoothing takes its current away.
double plasma_limit(const Settings& settings, double frequency) {
  const double light = light_limit(settings);
  return settings.smoothing > 0 ? std::min(light, 2 / frequency) : 1 / std::hypot(1 / light, frequency / 2);
}

}  // namespace

double light_limit(const Settings& settings) {
  const Space& space = settings.space;
  const Point inverse = space.used(Point::from([&](int a) { return 1 / space.spacing(a); }));
  return 1 / (si::light_speed * (settings.is_ckc ? std::ranges::max(inverse) : norm(inverse)));
}

Clock choose_clock(const Settings& settings, double plasma_frequency, std::string& reason) {
  const double light = light_limit(settings);
  const double limit = plasma_limit(settings, plasma_frequency);
  double step = settings.courant * light;
  reason = fmt::format("{:g} of the stable limit", settings.courant);
  if (settings.time.step) {
    step = *settings.time.step;
    reason = fmt::format("given; {:.4g} of the stable limit", step / limit);
    if (step > (1 + 1e-9) * limit) {
      const bool is_light = step > (1 + 1e-9) * light;
      throw InputError(fmt::format(
          "{}: time.step: {:.7g} s is unstable, since {}; give {:.7g} s at most, or remove it", settings.time.place,
          step,
          is_light ? fmt::format("light would outrun the grid (its Courant number is {:.7g})", step / light)
                   : fmt::format("the plasma oscillates too fast for it (wp dt = {:.3g})", plasma_frequency * step),
          (1 - 1e-6) * limit));
    }
  } else if (step > limit || plasma_frequency * step > coarsest_phase) {
    step = std::min(settings.courant * limit, fine_phase / plasma_frequency);
    reason = "shortened for the plasma frequency";
  }
  const Window& window = settings.window;
  if (std::abs(window.speed) * step > 1 + 1e-6) {
    throw InputError(fmt::format("{}: moves the window {:.4g} cells in a step, and the limit is 1; give c at most",
                                 window.origin, std::abs(window.speed) * step));
  }
  return settings.time.clock(step);
}

}  // namespace meanfree::plasma
