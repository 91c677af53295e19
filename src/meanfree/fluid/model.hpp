#pragma once

#include "meanfree/fluid/flow_estimate.hpp"
#include "meanfree/fluid/physics/relaxation.hpp"

namespace meanfree::fluid {

/// The lattice method for a case, and the units that link it to SI.
struct Model {
  int velocities = 0;
  Collision collision = Collision::trt;
  Terms terms;
  Relaxation<double> relaxation{};
  bool central_walls = false;  ///< Which `Interpolation` the walls use.
  std::array<bool, 6> absorbs{};

  Clock clock;
  std::string step_reason;
  FlowEstimate::Speed speed;
  double cell_reynolds = 0;

  double velocity_unit = 0;  ///< m/s for a cell per step
  double pressure_unit = 0;  ///< Pa for an excess density of 1
  double reference_pressure = 0;

  double mach(double speed_in_si) const { return speed_in_si / (velocity_unit * sound_speed); }
  double excess_for(double pressure) const { return (pressure - reference_pressure) / pressure_unit; }

  /// The lattice's force per cell for an acceleration of 1 m/s^2.
  double force_unit() const { return relaxation.density * clock.step / velocity_unit; }
};

/// Chooses what the settings leave open. Throws an InputError for a flow that cannot work.
Model choose_model(const Settings& settings, const MaterialMap& map);

}  // namespace meanfree::fluid
