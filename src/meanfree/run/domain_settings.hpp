#pragma once

#include <vector>

#include "meanfree/grid/grid.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// The `[domain]` table, as a grid with no periodic axis.
Grid read_grid(const Value& table);

/// From the `[boundary]` table, the most specific entry for each face.
std::vector<Value> read_faces(const Value& table, int dimensions);

/// "x_min"
std::string face_name(int face);

}  // namespace meanfree
