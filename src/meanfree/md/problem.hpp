#pragma once

#include "meanfree/md/force_field.hpp"
#include "meanfree/pairs/frame.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree::md {

struct Thermostat {
  enum class Kind : std::uint8_t { none, langevin, nose_hoover };

  Kind kind = Kind::none;
  double temperature = 0;
  double damping = 0;
};

/// A checked case.
struct Problem {
  Problem(const Value& root, const Circumstances& circumstances);

  /// How many atoms and ghosts a rank holds, if those reach this far.
  double held_atoms(double width) const;
  double memory_bytes(DeviceKind kind) const;

  /// No atom may move further in a step.
  double longest_move() const { return 0.25 * std::ranges::min(potentials.all, {}, &Potential::cutoff).cutoff; }

  std::vector<Fact> facts() const;

  Ranks ranks;
  int planned_ranks;
  const Units& units;
  bool is_double;
  std::uint64_t seed;
  System system;
  Potentials potentials;
  ForceField force_field;
  pairs::Reach reach;
  Thermostat thermostat;
  Clock clock;
  DeviceChoice choice;
};

}  // namespace meanfree::md
