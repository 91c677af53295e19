#pragma once

#include "meanfree/fluid/flow_estimate.hpp"
#include "meanfree/fluid/physics/relaxation.hpp"
#include "meanfree/io/checkpoint_file.hpp"

namespace meanfree::fluid {

/// The lattice method for a case, and the units that link it to SI.
struct Model {
  int velocities = 0;
  Collision collision = Collision::trt;
  Terms terms;
  Relaxation<double> relaxation{};    ///< At a constant density.
  bool central_walls = false;         ///< Which `Interpolation` the walls use.
  std::vector<std::uint8_t> absorbs;  ///< 1 or 0, by boundary.

  Clock clock;
  std::string step_reason;
  Forecast forecast;
  double cell_reynolds = 0;

  double velocity_unit = 0;  ///< m/s for a cell per step
  double pressure_unit = 0;  ///< Pa for an excess density as large as the reference one
  double reference_pressure = 0;

  double mach(double speed_in_si) const { return speed_in_si / (velocity_unit * sound_speed); }
  double excess_for(double pressure) const { return (pressure - reference_pressure) / pressure_unit; }

  /// m/s^2 for a cell per step squared
  double acceleration_unit() const { return velocity_unit / clock.step; }

  /// The reference density of the populations that `step` leaves. It jumps about from step to step, so that their
  /// rounding errors do too, and average out. At a constant density a change of under half a unit in the last place
  /// is lost in every step, and a slow flow stalls short of its steady state: in 16 bits, by tens of percent.
  double density_at(Index step) const {
    const std::uint64_t golden_turn = static_cast<std::uint64_t>(step) * 0x9e3779b97f4a7c15U;
    return relaxation.density * (1 + static_cast<double>(golden_turn >> 44) / (1 << 21));
  }

  Relaxation<double> relaxation_at(Index step) const {
    Relaxation<double> now = relaxation;
    now.density = density_at(step - 1);
    now.inverse_density = 1 / now.density;
    now.next_density = density_at(step);
    now.gain = now.next_density / now.density;
    return now;
  }
};

/// Collective. Chooses what the settings leave open, or takes that from a checkpoint. The map may be of a coarser grid.
/// Throws an InputError for a flow that cannot work.
Model choose_model(const Settings& settings, const MaterialMap& map, const Drainage& drainage,
                   const CheckpointReader* checkpoint = nullptr);

void save_choices(const Model& model, CheckpointWriter& writer);

}  // namespace meanfree::fluid
