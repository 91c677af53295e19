#pragma once

#include <optional>

#include "meanfree/geometry/level_set.hpp"

namespace meanfree {

LevelSet make_sphere(const Point& center, double radius, bool invert = false);

/// Only the first `dimensions` axes bound it.
LevelSet make_box(const Box& box, int dimensions, bool invert = false);

/// Endless without a `length`. `axis` need not be a unit vector.
LevelSet make_cylinder(const Point& center, double radius, const Point& axis, std::optional<double> length,
                       bool invert = false);

}  // namespace meanfree
