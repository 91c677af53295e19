#pragma once

#include "meanfree/pairs/frame.hpp"
#include "meanfree/run/solver.hpp"
#include "meanfree/sph/lattice.hpp"

namespace meanfree::sph {

/// What the lattice shows, or for a large case a coarser one.
struct Census {
  /// Collective. Throws an InputError for a liquid with no particles, or a body that none could meet.
  Census(const Settings& settings, const Ranks& ranks, double most_cells);

  /// Collective. Those of the case itself, once.
  Sites take_sites(const Settings& settings, const Ranks& ranks);

  double liquid = 0;
  double walls = 0;
  bool is_exact;
  bool is_full;                ///< Whether there is no free surface.
  double speed;                ///< The largest that is expected.
  std::optional<Sites> sites;  ///< If it is exact.
};

/// A checked case, with all that was chosen for it.
struct Problem {
  Problem(const Value& root, const Circumstances& circumstances);

  /// What the artificial viscosity acts as, in m²/s.
  double added_viscosity() const {
    return artificial_viscosity * sound_speed * settings.smoothing_length / (2 * (settings.space.dimensions + 2));
  }

  /// For a liquid with this largest speed and acceleration.
  double stable_step(double speed, double acceleration) const;

  /// Of the library's particles: with three dimensions in any case.
  Space space() const;
  double memory_bytes(DeviceKind kind) const;
  std::vector<Fact> facts(const Clock& clock) const;

  Settings settings;
  Ranks ranks;
  int planned_ranks;
  Census census;
  double sound_speed;
  double artificial_viscosity;
  pairs::Reach reach;
  DeviceChoice choice;
};

/// Writes what `Problem` must choose alike when the run goes on.
void save_choices(const Problem& problem, CheckpointWriter& writer);

}  // namespace meanfree::sph
