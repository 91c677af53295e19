#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree::plasma {

/// Its fourth power must fit float32.
inline constexpr double largest_u = 1e9;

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
  std::vector<ParticleRow> listed;  ///< From a `file`.
  bool has_self_field = false;      ///< Then it is a bunch, and is made at the start alone.

  /// Test particles feel the fields and make none.
  bool is_test() const { return !at.empty(); }
};

/// Throws an InputError for a particle that lies outside the space, or has no weight or too large a momentum.
void require_sound(const Value& origin, const Space& space, std::span<const ParticleRow> rows);

std::vector<Species> read_species(const Value& root, const Space& space);

}  // namespace meanfree::plasma
