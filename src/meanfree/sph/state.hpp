#pragma once

#include "meanfree/pairs/neighbourhood.hpp"
#include "meanfree/sph/moving_walls.hpp"
#include "meanfree/sph/physics/laws.hpp"
#include "meanfree/sph/problem.hpp"

namespace meanfree::sph {

/// The particles of a run, and the lists of their pairs.
struct State {
  State(const Problem& problem, Device& device);

  /// For a step of this length, at this time.
  Constants constants(double time, double step = 0) const;

  const Problem& problem;
  Domain domain;

  Particles<double> liquid;
  Property<Point> velocity;
  Property<float> excess;
  Property<Vec<float>> acceleration;
  Property<Vec<float>> contact;  ///< The way out of a wall that it touches, with length 1, or else zero.
  std::optional<Property<Vec<float>>> crowding;  ///< See `Crowding`. Only a liquid that fills the domain has it.
  Property<std::int32_t> source;                 ///< The `[[liquid]]` that it is from.

  Particles<double> walls;
  Property<float> wall_volume;
  Property<float> wall_solidity;  ///< That, raised in thin parts so that they seem as solid as thick ones.
  Property<std::int32_t> body;
  Property<Vec<float, 4>> wall_state;  ///< The mirrored velocity and the excess.

  std::optional<MovingWalls> moving;
  Buffer<float> dampings;  ///< Of the own liquid where it was last listed, if there are any.

  pairs::Neighbourhood<float> pairs;
  pairs::Cloud<float> wall_cloud;
  pairs::List<float> walls_near_liquid;
  pairs::List<float> liquid_near_walls;
};

}  // namespace meanfree::sph
