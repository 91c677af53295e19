#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree::plasma {

/// A `[[species]]` table.
struct Species {
  std::string name;
  std::string origin;
  double charge = 0;
  double mass = 0;
  Formula density;
  Index per_cell = 0;
  std::optional<Cell> pattern;  ///< The particles along each axis of a cell, unless they lie at random.
  VectorFormula u;
  VectorFormula u_spread;
  std::vector<Point> at;
  bool has_self_field = false;  ///< Then it is a bunch, and is made at the start alone.

  /// Test particles feel the fields and make none.
  bool is_test() const { return !at.empty(); }
};

std::vector<Species> read_species(const Value& root, const Space& space);

}  // namespace meanfree::plasma
