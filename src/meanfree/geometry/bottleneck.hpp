#pragma once

#include "meanfree/geometry/material_map.hpp"

namespace meanfree {

/// The narrowest passage, in cells, on the way from some fluid cells to the nearest exit: the smallest
/// front of a flood through uncut links along the axes. It is collective, with each rank giving its own cells.
/// `is_exit` may be empty.
Index find_bottleneck(const MaterialMap& map, std::vector<Cell> sources,
                      const std::function<bool(const Cell&)>& is_exit);

}  // namespace meanfree
