// A small sphere that a fluid drags along. SI units.
#pragma once

#include "meanfree/base/vec.hpp"

namespace meanfree::fluid {

/// dv/dt = f (u - v) / relaxation_time + acceleration, for a fluid velocity u. With no relaxation time, v = u.
struct Drag {
  double relaxation_time = 0;     ///< Stokes's: density * diameter^2 / (18 * dynamic viscosity).
  double reynolds_per_speed = 0;  ///< diameter / kinematic viscosity
  Point acceleration;             ///< Gravity less buoyancy.

  /// f, after Schiller and Naumann (1933), and past a Reynolds number of 1,000 for a drag coefficient of 0.44.
  double factor(double slip) const {
    const double reynolds = reynolds_per_speed * slip;
    return std::max(1 + 0.15 * std::pow(reynolds, 0.687), 0.44 / 24 * reynolds);
  }

  /// Through fluid at rest, in the end.
  double settling_speed() const {
    const double stokes = relaxation_time * norm(acceleration);
    double speed = stokes;
    for (int round = 0; round < 30 && speed > 0; ++round) speed = std::sqrt(speed * stokes / factor(speed));
    return speed;
  }

  struct Motion {
    Point way;
    Point velocity;
  };

  /// Over a time in which u goes from `flow` to `next_flow`. It is of second order, and stable for a time of any
  /// length.
  Motion advance(const Point& velocity, const Point& flow, const Point& next_flow, double time) const {
    if (relaxation_time == 0) return {0.5 * time * (flow + next_flow), next_flow};
    const double slip = norm(flow - velocity);
    const auto with_slip = [&](double mean_slip) {
      return solve(velocity, flow, next_flow, time, time * factor(mean_slip) / relaxation_time);
    };
    Motion motion = with_slip(slip);
    // A step that is short takes the slip of its middle, and one that is long that of its end.
    const double end_share = 1 - 0.5 / (1 + time / relaxation_time);
    double mean = slip;
    for (int round = 0; round < 3; ++round) {
      mean = std::lerp(mean, std::lerp(slip, norm(next_flow - motion.velocity), end_share), round == 0 ? 1 : 0.7);
      motion = with_slip(mean);
    }
    return motion;
  }

 private:
  /// Exact for a constant f and a u that changes evenly. `h` is the time over relaxation_time / f.
  Motion solve(const Point& velocity, const Point& flow, const Point& next_flow, double time, double h) const {
    const bool is_short = h < 1e-3;
    const double phi_1 = -std::expm1(-h) / h;
    const double phi_3 = is_short ? (1 - h / 4 * (1 - h / 5 * (1 - h / 6))) / 6 : (0.5 - (1 - phi_1) / h) / h;
    const double phi_2 = is_short ? 0.5 - h * phi_3 : (1 - phi_1) / h;
    const Point pull = h * (flow - velocity) + time * acceleration;
    const Point change = h * (next_flow - flow);
    return {time * (velocity + phi_2 * pull + phi_3 * change), velocity + phi_1 * pull + phi_2 * change};
  }
};

}  // namespace meanfree::fluid
