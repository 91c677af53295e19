#pragma once

#include "meanfree/fluid/drainage.hpp"
#include "meanfree/fluid/sampling.hpp"

namespace meanfree::fluid {

/// What a flow will do until some time, as far as that can be told before the run.
struct Forecast {
  double speed = 0;
  std::string speed_source = "nothing drives the flow";
  double driving_speed = 0;         ///< The same, but for the narrow passages on the way.
  double head = 0;                  ///< The pressure that friction takes between the open faces, over the density.
  double frequency = 0;             ///< The angular frequency of what the open faces impose.
  bool is_pressure_driven = false;  ///< A force or the outlets' pressures drive a flow between outlets.

  void consider(double candidate, const std::string& source, bool drives = true) {
    if (drives) driving_speed = std::max(driving_speed, candidate);
    if (candidate <= (1 + 1e-9) * speed) return;
    speed = candidate;
    speed_source = source;
  }
};

/// Making one and `until` are collective.
class FlowEstimate {
 public:
  /// Throws an InputError for a start that is not finite.
  FlowEstimate(const Settings& settings, const MaterialMap& map, const Drainage& drainage);

  /// Throws an InputError for a formula that is not finite by `end`, and for an inflow with no way out.
  Forecast until(double end) const;

  const Ranks& ranks() const { return map_.partition().ranks(); }

  /// The pressure that the lattice counts from: the outlets' at the start, or else the initial mean.
  double reference_pressure() const { return reference_pressure_; }

  /// Twice the fluid's volume over its walls' area: the width of a channel. Infinite without walls.
  double gap() const { return gap_; }

  /// The share of its speed that a laminar flow in such a channel loses to friction in a second.
  double friction_rate() const { return 12 * settings_.viscosity / (gap_ * gap_); }

  /// The domain's length towards its outlets, or 0 without any.
  double length() const { return length_; }

 private:
  void add_faces(double end, Forecast& forecast) const;
  void add_surfaces(double end, Forecast& forecast) const;
  void add_outlets(double end, Forecast& forecast) const;
  void add_acceleration(double end, Forecast& forecast) const;
  Extremes outlet_pressures(double end) const;
  double terminal_speed(double acceleration, double end) const;

  const Settings& settings_;
  const MaterialMap& map_;
  std::vector<FacePoints> face_points_;
  std::vector<FacePoints> surface_points_;  ///< Of the bodies that slide.
  std::vector<Index> bottlenecks_;          ///< For the boundaries that move fluid through themselves.
  double gap_ = 0;
  double length_ = 0;
  double initial_speed_ = 0;
  Extremes initial_pressure_;
  double reference_pressure_ = 0;
};

}  // namespace meanfree::fluid
