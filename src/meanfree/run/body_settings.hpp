#pragma once

#include "meanfree/geometry/disc.hpp"
#include "meanfree/geometry/material_map.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// A table with a name and a shape, and maybe `other_keys`.
Body read_body(const Value& table, const Space& space, const std::string& default_name, Words other_keys = {});

/// The `[[body]]` tables of a case.
std::vector<Body> read_bodies(const Value& root, const Space& space, const Words& other_keys = {});

/// From a `center`, a `normal` and a `radius`. Without the last, it crosses the whole space.
Disc read_disc(const Value& table, const Space& space);

/// The place among them of the one that an output names.
Index pick_body(std::span<const Body> bodies, const Value& name);

}  // namespace meanfree
