#pragma once

#include "meanfree/geometry/material_map.hpp"

namespace meanfree {

/// Collective. A PNG picture, on the first rank, of the bodies in the domain as the grid sees them: shaded in 3D, and
/// from above in 2D. One can see through containers, and through all but the first `opaque` bodies.
std::string draw_scene(const MaterialMap& map, Index opaque);

}  // namespace meanfree
