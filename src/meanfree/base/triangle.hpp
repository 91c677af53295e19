#pragma once

#include <array>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// Seen from outside, the corners run anticlockwise.
using Triangle = std::array<Point, 3>;

/// Normal to the triangle, and as long as its area.
inline Point area_vector(const Triangle& t) { return 0.5 * cross(t[1] - t[0], t[2] - t[0]); }

inline Point centroid(const Triangle& t) { return (t[0] + t[1] + t[2]) / 3.0; }

}  // namespace meanfree
