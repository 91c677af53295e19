#pragma once

#include "meanfree/fluid/face_links.hpp"
#include "meanfree/fluid/plan.hpp"
#include "meanfree/fluid/wall_links.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree::fluid {

/// All that is known of a fluid case before it has a state. Only the layout's addresses depend on the device. Its
/// tables are of the rows that this rank holds.
struct Problem {
  /// Collective. Throws an InputError for whatever is wrong with the case, or if no device that may be chosen can run
  /// it.
  explicit Problem(const Value& root, const Circumstances& circumstances = {});

  const Partition& partition() const { return map.partition(); }
  const Ranks& ranks() const { return partition().ranks(); }

  /// Without the sheets of the openings, which follow them in the map.
  std::span<const Body> bodies() const { return std::span(map.bodies()).first(settings.surface_velocities.size()); }

  /// What a run will hold in the device's memory. For the CPU, that is all that it holds.
  double memory_bytes(const DeviceInfo& device) const;

  Settings settings;
  std::optional<Plan> plan;  ///< If the run is only planned. Then no row is held.
  MaterialMap map;
  Drainage drainage;
  Model model;
  Layout layout;
  WallLinks walls;
  FaceLinks faces;
  DeviceChoice choice;

 private:
  MaterialMap hold_share(const Value& root, const Circumstances& circumstances);
  void choose_device(const WantedDevice& wanted);
  double table_bytes() const;
  std::string objection_to(const DeviceInfo& device);
};

/// Passes end at multiples of this many steps, when outlets and walls take sums over all their cells.
inline constexpr Index round_steps = 24;

}  // namespace meanfree::fluid
