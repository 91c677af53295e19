#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/plasma/physics/beam.hpp"
#include "meanfree/plasma/window.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree::plasma {

/// A laser's plane on the grid. In cells from node 0, it holds the places p with p·normal = level.
struct Antenna {
  int axis;      ///< The plane is crossed in the fewest cells along it.
  Point normal;  ///< 1 or -1 along that.
  double level;

  /// Nodes that are further from the plane than this have no part in it.
  MEANFREE_INLINE double reach() const {
    return 1.51 * (std::abs(normal[0]) + std::abs(normal[1]) + std::abs(normal[2]));
  }

  /// Whether it lies across a periodic axis, and so has images past the faces.
  bool repeats(const Space& space) const { return space.periodic[axis] && normal == Point::along(axis, normal[axis]); }
};

/// A `[[laser]]` table.
struct Laser {
  Beam beam;       ///< In metres, and volts per metre.
  Point position;  ///< On the plane that it is sent from.
  double a0;
  double missed;  ///< The share of its energy that would have left the plane before the start.

  double outside;  ///< And that which misses the domain.
  std::string origin;

  /// Whether each place along an axis sees the nearest periodic image of the beam.
  bool wraps_along(int axis, const Space& space) const { return space.periodic[axis] && beam.direction[axis] == 0; }

  /// How many durations after this time its peak leaves.
  double lateness(double time) const;

  double wavelength() const { return 2 * std::numbers::pi / beam.wavenumber; }

  Antenna antenna(const Space& space) const;

  /// Whether any field is near its plane at this time, times c.
  bool is_on(double time, const Space& space) const;

  /// Along the axis on which the grid resolves it least.
  double cells_per_wavelength(const Space& space) const;
};

/// Throws an InputError for one that would emit nothing, or that the window would cut short.
Laser read_laser(const Value& table, const Space& space, const Window& window);

/// The same for lasers that come far too late for a run that ends then.
void require_in_time(const std::vector<Laser>& lasers, double end);

}  // namespace meanfree::plasma
