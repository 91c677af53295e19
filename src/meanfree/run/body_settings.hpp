#pragma once

#include "meanfree/geometry/material_map.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// A table with a name and a shape, and maybe `other_keys`.
Body read_body(const Value& table, int dimensions, const std::string& default_name, Words other_keys = {});

/// The `[[body]]` tables of a case.
std::vector<Body> read_bodies(const Value& root, int dimensions, const Words& other_keys = {});

/// The place among them of the one that an output names.
Index pick_body(const std::vector<Body>& bodies, const Value& name);

}  // namespace meanfree
