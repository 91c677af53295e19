#pragma once

#include "meanfree/geometry/material_map.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// The `[[body]]` tables of a case.
std::vector<Body> read_bodies(const Value& root, int dimensions);

}  // namespace meanfree
