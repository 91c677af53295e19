// The particles of the start: the liquid's on a lattice, and the walls' on its continuation.
#pragma once

#include "meanfree/domain/ranks.hpp"
#include "meanfree/sph/settings.hpp"

namespace meanfree::sph {

struct LiquidSite {
  Point position;
  std::int32_t liquid;
};

/// It stands for a piece of solid, at whose centroid it lies. So walls have their true volume and surface, wherever
/// those fall on the lattice.
struct WallSite {
  Point position;
  float volume;       ///< In those of a liquid particle.
  std::int32_t body;  ///< Or -1. Past a face of the domain, it is any resting body that meets the face there.
};

/// A rank's even share of the lattice's layers, in order.
struct Sites {
  std::vector<LiquidSite> liquid;
  std::vector<WallSite> walls;
  Index dry = 0;  ///< The places that are neither.
};

/// With a spacing that may be wider than the case's, for an estimate. Walls reach as deep as the kernel.
Sites lay_out(const Settings& settings, const Ranks& ranks, double spacing);

/// Throws an InputError that names a point where one is not finite.
std::vector<Point> velocities_of(const Settings& settings, std::span<const LiquidSite> sites);

/// Likewise, and for one that is negative. The case must have a damping.
std::vector<float> dampings_at(const Settings& settings, std::span<const Point> points);

/// How far each point lies below the surface of the liquids' shapes, along `up`.
std::vector<double> depths_of(const Settings& settings, std::span<const LiquidSite> sites, const Point& up);

}  // namespace meanfree::sph
