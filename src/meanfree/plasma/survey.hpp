#pragma once

#include "meanfree/plasma/settings.hpp"
#include "meanfree/run/finite_values.hpp"

namespace meanfree::plasma {

/// What the species' formulas give in all that the window will cover, from up to some millions of samples.
struct Survey {
  struct OfSpecies {
    double peak_density = 0;
    double debye_length = Box::infinity;  ///< The shortest.
  };

  /// Throws an InputError for values that are not finite, and for charges that do not cancel.
  Survey(const Settings& settings, Index last_shift);

  std::vector<OfSpecies> species;
  double plasma_frequency = 0;  ///< The highest, of all species together and with their drifts' inertia.
  double first_particles = 0;
  double most_particles = 0;  ///< That are made within one place of the window.
};

/// Throws an InputError if samples through the run find an external field that is not finite.
void require_finite_external(const Settings& settings, const Clock& clock);

/// A species' density and momenta at many points. Both throw an InputError that names a point with a bad value.
std::vector<double> densities_at(const Species& species, std::span<const Point> points, int dimensions);
std::vector<Point> vectors_at(const Species& species, const char* key, const VectorFormula& vector,
                              std::span<const Point> points, int dimensions);

}  // namespace meanfree::plasma
