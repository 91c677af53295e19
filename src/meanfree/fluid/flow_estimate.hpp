#pragma once

#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

/// What drives a flow, and how fast it will get, as far as that can be told before the run.
class FlowEstimate {
 public:
  /// Throws an InputError for a start that is not finite.
  FlowEstimate(const Settings& settings, const MaterialMap& map);

  struct Speed {
    double value = 0;
    std::string source = "nothing drives the flow";
  };

  /// The largest speed to expect until `end`. Throws an InputError for a formula that is not finite by then, and
  /// for an inflow with no way out.
  Speed speed(double end) const;

  /// The pressure that the lattice counts from: the outlets' at the start, or else the initial mean.
  double reference_pressure() const { return reference_pressure_; }

  /// Twice the fluid's volume over its walls' area: the width of a channel. Infinite without walls.
  double gap() const { return gap_; }

  /// Whether the outlets' pressures differ, among them or in time.
  bool pressure_drives(double end) const { return outlet_pressures(end).spread() > 0; }

  /// The lowest and highest of some values, and their mean.
  struct Extremes {
    double lowest = Box::infinity;
    double highest = -Box::infinity;
    double sum = 0;
    double count = 0;

    void include(double value) { include({value, value, value, 1}); }
    void include(const Extremes& other);
    double spread() const { return std::max(highest - lowest, 0.0); }
  };

 private:
  Speed face_speed(double end) const;
  double forced_speed(double end) const;
  Extremes outlet_pressures(double end) const;
  double terminal_speed(double acceleration, double end) const;

  const Settings& settings_;
  const MaterialMap& map_;
  std::vector<std::vector<Point>> face_points_;
  double gap_ = 0;
  double initial_speed_ = 0;
  Extremes initial_pressure_;
  double reference_pressure_ = 0;
};

}  // namespace meanfree::fluid
