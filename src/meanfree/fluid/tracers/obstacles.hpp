#pragma once

#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

/// A particle's straight way.
struct Move {
  Point from;
  Point to;
  Point velocity;
  bool leaves = false;
};

/// Ends moves where the domain does. A particle leaves through an inlet, an outlet or an opening, and slides along any
/// other face or body that it meets.
void meet_obstacles(const Settings& settings, const std::vector<Body>& bodies, bool has_inertia, std::span<Move> moves);

}  // namespace meanfree::fluid
