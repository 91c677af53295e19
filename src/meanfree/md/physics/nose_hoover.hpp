#pragma once

#include <array>
#include <cmath>

namespace meanfree::md {

/// A chain of Nosé-Hoover thermostats (Martyna, Klein and Tuckerman 1992), which unlike a single one also samples small
/// and stiff systems rightly.
struct NoseHooverChain {
  static constexpr int length = 3;

  /// Advances the chain by a step, and returns the factor for all velocities. `heat` is the temperature over the wanted
  /// one, and `damping` the chain's time scale.
  double advance(double heat, double degrees_of_freedom, double damping, double step) {
    const auto drive = [&](int link) {
      const double rate =
          link == 0 ? heat - 1 : (link == 1 ? degrees_of_freedom : 1) * std::pow(damping * frictions[link - 1], 2) - 1;
      return rate / (damping * damping);
    };
    const auto half_step = [&](int link) {
      const double decay = link + 1 < length ? std::exp(-0.25 * step * frictions[link + 1]) : 1;
      frictions[link] = decay * (decay * frictions[link] + 0.5 * step * drive(link));
    };
    for (int link = length - 1; link >= 0; --link) half_step(link);
    const double factor = std::exp(-step * frictions[0]);
    heat *= factor * factor;
    for (int link = 0; link < length; ++link) half_step(link);
    return factor;
  }

  std::array<double, length> frictions{};
};

}  // namespace meanfree::md
