#pragma once

#include "meanfree/geometry/material_map.hpp"

namespace meanfree {

/// The narrowest passage, in cells, on the way from some fluid cells to the nearest of some faces: the smallest
/// front of a flood through uncut links along the axes. It is collective, with each rank giving its own cells.
Index find_bottleneck(const MaterialMap& map, std::vector<Cell> sources, std::span<const int> exit_faces);

}  // namespace meanfree
