#pragma once

#include "meanfree/particles/particles.hpp"
#include "meanfree/sph/settings.hpp"

namespace meanfree::sph {

/// What the particles have if any body moves.
struct MovingWalls {
  MovingWalls(Particles<double>& walls, Particles<double>& liquid)
      : start(walls.add_property<Point>("start")),
        origin(walls.add_property<Point>("origin")),
        velocity(walls.add_property<Vec<float>>("velocity")),
        contact_speed(liquid.add_property<float>("contact_speed")) {}

  Property<Point> start;
  Property<Point> origin;         ///< Where a wall's particle was at `listing_time`.
  Property<Vec<float>> velocity;  ///< Over the last step.
  Property<float> contact_speed;  ///< Of the wall that a liquid particle touches, along the way out of it.
  double listing_time = 0;
};

}  // namespace meanfree::sph
