#pragma once

#include "meanfree/md/system.hpp"

namespace meanfree::md {

/// A `[[pair]]` table.
struct Potential {
  struct LennardJones {
    double epsilon;
    double sigma;
  };

  std::string origin;
  std::string description;
  double cutoff = 0;
  double least_distance = 0;  ///< For which it has values.
  bool shifts = false;
  std::optional<LennardJones> lennard_jones;

  /// Of the distance, without the shift. The force may look `step` to either side.
  std::function<double(double r)> energy;
  std::function<double(double r, double step)> force;

  double shift() const { return shifts ? energy(cutoff) : 0; }
};

struct Potentials {
  std::vector<Potential> all;
  Index types;
  std::vector<int> chosen;  ///< For each pair of types.

  const Potential& between(Index a, Index b) const { return all[chosen[a * types + b]]; }
};

/// Throws an InputError for a pair of types that has atoms and no potential, or two.
Potentials read_potentials(const Value& root, const System& system);

/// From a file with the columns r, energy and force.
void read_table(const Value& table, Potential& potential);

}  // namespace meanfree::md
