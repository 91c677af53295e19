#pragma once

#include "meanfree/md/problem.hpp"
#include "meanfree/particles/particles.hpp"

namespace meanfree::md {

/// An atom as outputs show it.
struct AtomRow {
  Index id;
  int type;
  Point position;  ///< Cartesian, and inside the box.
  Point velocity;
};

/// The atoms of a run. Their positions are in the box's own coordinates, and all else is Cartesian.
struct Atoms {
  Atoms(const Problem& problem, Device& device);

  /// Collective. Makes those of step 0.
  void create();

  /// The own ones: all, or those with these ids.
  std::vector<AtomRow> rows(const std::vector<Index>& ids = {}) const;

  /// Collective. The sum of the first values of all ranks, one for each atom.
  double sum(const Buffer<double>& values) const;
  double kinetic_energy();
  double temperature_of(double kinetic_energy) const;

  const Problem& problem;
  Domain domain;
  Particles<double> set;
  Property<Point> velocity;
  Property<std::int32_t> type;
  Property<Vec<float>> travelled;  ///< From the start to the last listing of the pairs, through any faces.
  Buffer<double> masses;           ///< By type, times the unit of kinetic energy.

 private:
  void set_temperature(double temperature, std::span<const std::int32_t> types, std::vector<Point>& velocities) const;
};

}  // namespace meanfree::md
