#pragma once

#include <vector>

#include "meanfree/grid/grid.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// The `[domain]` table, with no periodic axis. A grid's cells must be cubes.
Space read_space(const Value& table);
Grid read_grid(const Value& table);

Point read_point_inside(const Value& value, const Space& space);
std::vector<Point> read_points_inside(const Value& list, const Space& space);

/// From the `[boundary]` table, the most specific entry for each face.
std::vector<Value> read_faces(const Value& table, int dimensions);

/// The axes whose faces are periodic. Refuses one with a single such face.
std::array<bool, 3> paired_faces(const std::vector<Value>& faces, const std::function<bool(int face)>& is_periodic);

/// "x_min"
std::string face_name(int face);

}  // namespace meanfree
