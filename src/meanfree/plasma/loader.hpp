// Makes particles. Each depends on its species, its cell and the seed alone, whichever rank makes it and whenever.
#pragma once

#include "meanfree/domain/tiling.hpp"
#include "meanfree/particles/tiled/particle.hpp"
#include "meanfree/plasma/problem.hpp"

namespace meanfree::plasma {

/// About how many start in each own bin, for the window as it is.
std::vector<Index> estimate_counts(const Problem& problem, const Layout& layout, const Tiling& tiling);

/// The laboratory cells in which some particles were at the start, and how far they have drifted along the window.
struct Homes {
  CellBox cells;
  double drift = 0;
};

/// For each species, of those that enter the window in the step before this one. Ahead of the window, a species whose
/// mean velocity along it is the same everywhere has moved with that.
std::vector<Homes> homes_of_entering(const Problem& problem, Index step);

/// Calls `take(particles)`, some at a time, for those that now lie in own tiles.
template <class Real>
void load_plasma(const Problem& problem, const Layout& layout, const Tiling& tiling, std::span<const Homes> homes,
                 const std::function<void(std::span<const tiled::Particle<Real>>)>& take);

/// Those of a list that lie in own tiles.
template <class Real>
std::vector<tiled::Particle<Real>> load_listed(const Problem& problem, const Layout& layout, const Tiling& tiling,
                                               Index kind, std::span<const ParticleRow> rows);

/// Those in own tiles.
template <class Real>
std::vector<tiled::Particle<Real>> load_test_particles(const Problem& problem, const Tiling& tiling);

}  // namespace meanfree::plasma
