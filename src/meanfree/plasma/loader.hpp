// Makes particles. Each depends on its species, its cell and the seed alone, whichever rank makes it and whenever.
#pragma once

#include "meanfree/domain/tiling.hpp"
#include "meanfree/particles/tiled/particle.hpp"
#include "meanfree/plasma/problem.hpp"

namespace meanfree::plasma {

/// About how many start in each own bin, for the window as it is.
std::vector<Index> estimate_counts(const Problem& problem, const Layout& layout, const Tiling& tiling);

/// Calls `take(particles)`, some at a time, for those in own tiles that start in a box of laboratory cells.
template <class Real>
void load_plasma(const Problem& problem, const Layout& layout, const Tiling& tiling, const CellBox& box,
                 const std::function<void(std::span<const tiled::Particle<Real>>)>& take);

/// Those in own tiles.
template <class Real>
std::vector<tiled::Particle<Real>> load_test_particles(const Problem& problem, const Tiling& tiling);

}  // namespace meanfree::plasma
