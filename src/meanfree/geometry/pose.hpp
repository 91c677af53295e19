#pragma once

#include <numbers>

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// A rigid move: a turn about the origin, and then a shift.
struct Pose {
  /// By these degrees about x, then y, then z.
  static Pose turned(const Point& degrees) {
    Pose pose;
    for (int about = 0; about < 3; ++about) {
      const Point pivot = Point::along(about);
      const double angle = std::numbers::pi / 180 * degrees[about];
      for (Point& v : pose.axes) {
        const Point fixed = dot(v, pivot) * pivot;
        v = fixed + std::cos(angle) * (v - fixed) + std::sin(angle) * cross(pivot, v);
      }
    }
    return pose;
  }

  MEANFREE_INLINE Point operator()(const Point& p) const {
    return p[0] * axes[0] + p[1] * axes[1] + p[2] * axes[2] + shift;
  }

  Point undo(const Point& p) const {
    return Point::from([&](int a) { return dot(p - shift, axes[a]); });
  }

  std::array<Point, 3> axes = {Point::along(0), Point::along(1), Point::along(2)};
  Point shift;
};

}  // namespace meanfree
