#pragma once

#include "meanfree/fluid/settings.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree::fluid {

/// The velocity at points in the rank's own cells, or past a face beside them. It needs one cell of the halo.
///
/// It is linear between cell centres. A cell behind a wall or a face gets the value that makes the velocity there
/// right.
std::vector<Point> flow_at(const Settings& settings, const MaterialMap& map, const GridField& velocity,
                           std::span<const Point> points, double time);

}  // namespace meanfree::fluid
