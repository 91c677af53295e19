#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/plasma/physics/beam.hpp"
#include "meanfree/plasma/window.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree::plasma {

/// A `[[laser]]` table.
struct Laser {
  Beam beam;       ///< In metres, and volts per metre.
  Point position;  ///< On the plane that it is sent from.
  double a0;
  double missed;  ///< The share of its energy that would have left the plane before the start.

  double wavelength() const { return 2 * std::numbers::pi / beam.wavenumber; }

  /// Whether any field is near its plane at this time, times c.
  bool is_on(double time, const Space& space) const;

  /// Along the axis on which the grid resolves it least.
  double cells_per_wavelength(const Space& space) const;
};

/// Throws an InputError for one that would emit nothing, or that the window would cut short.
Laser read_laser(const Value& table, const Space& space, const Window& window);

}  // namespace meanfree::plasma
