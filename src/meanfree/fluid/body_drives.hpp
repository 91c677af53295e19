#pragma once

#include "meanfree/fluid/face_links.hpp"
#include "meanfree/fluid/wall_links.hpp"

namespace meanfree::fluid {

/// Collective. Adds the formulas and outlets of sliding surfaces and openings to those of the faces, and returns what
/// drives their links.
std::vector<FaceLinks::Drive> find_drives(const Settings& settings, const Model& model, const MaterialMap& map,
                                          const Drainage& drainage, const Layout& layout, const WallLinks& walls,
                                          FaceLinks& faces, std::vector<FaceLinks::OutletCell>& outlet_cells);

}  // namespace meanfree::fluid
