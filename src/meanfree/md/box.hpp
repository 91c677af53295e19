#pragma once

#include "meanfree/domain/space.hpp"

namespace meanfree::md {

/// The box, which may be tilted. Atoms are kept in its own coordinates, each the distance from one of its faces. In
/// those it is a plain box to the ranks and their ghosts.
struct SimulationBox {
  /// The edges must span a volume. In two dimensions, the third is ignored.
  SimulationBox(const Point& origin, std::array<Point, 3> given, int dimensions)
      : dimensions(dimensions), origin(origin), edges(given) {
    if (dimensions == 2) edges[2] = Point::along(2);
    volume = std::abs(dot(edges[0], cross(edges[1], edges[2])));
    for (int a = 0; a < 3; ++a) {
      const Point across = cross(edges[(a + 1) % 3], edges[(a + 2) % 3]);
      normals[a] = across / std::copysign(norm(across), dot(across, edges[a]));
      heights[a] = dot(normals[a], edges[a]);
      axes[a] = edges[a] / heights[a];
    }
  }

  /// Of a way, such as a velocity.
  MEANFREE_INLINE Point own(const Point& way) const {
    return {dot(normals[0], way), dot(normals[1], way), dot(normals[2], way)};
  }
  MEANFREE_INLINE Point cartesian(const Point& way) const {
    return way[0] * axes[0] + way[1] * axes[1] + way[2] * axes[2];
  }

  /// With three dimensions in any case, so that there is one kind of particle set.
  Space space() const {
    Space made{.size = heights, .periodic = periodic};
    if (dimensions == 2) {
      made.size[2] = 1e-6 * std::min(heights[0], heights[1]);
      made.lower[2] = -made.size[2] / 2;
    }
    return made;
  }

  int dimensions;
  Point origin;
  std::array<Point, 3> edges;
  std::array<Point, 3> normals;
  std::array<Point, 3> axes;
  Point heights;
  double volume;  ///< Or the area.
  std::array<bool, 3> periodic{};
};

}  // namespace meanfree::md
