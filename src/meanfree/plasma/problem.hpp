#pragma once

#include "meanfree/plasma/layout.hpp"
#include "meanfree/plasma/survey.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree::plasma {

/// The SI values of the solver's units. They are made of c, the time step and the electron, so a field's number is the
/// change of an electron's u in a step, and a density's is (ωp dt)². Those lie far inside the range of float32.
struct Units {
  Units(const Space& space, double time_step);

  double of_field(int component) const;

  double electric;
  double density;
  double cell_volume;  ///< In 2D, per metre of depth.
  Point courant;       ///< c dt over the cells' size. It is 0 along an ignored axis.
};

/// A checked case, with all that was chosen for it.
struct Problem {
  Problem(const Value& root, const Circumstances& circumstances);

  Index shift_at(Index step) const { return settings.window.shift_at(clock.time(step)); }

  /// How many real particles a weight of 1 stands for.
  double weight_unit(Index kind) const {
    return settings.species[kind].is_test() ? 1 : units.density * units.cell_volume;
  }

  /// The cells of a tile. They depend on the case and the kind of device alone.
  Cell tile(DeviceKind kind) const;

  /// At the largest, for an even share.
  double memory_bytes(DeviceKind kind) const;

  Settings settings;
  Ranks ranks;
  int planned_ranks;
  std::string step_reason;
  Survey survey;
  Clock clock;
  Units units;
  Layout layout;  ///< At the start.
  DeviceChoice choice;
};

/// Writes what `Problem` must choose alike when the run goes on.
void save_choices(const Problem& problem, CheckpointWriter& writer);

}  // namespace meanfree::plasma
