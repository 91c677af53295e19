#pragma once

#include "meanfree/plasma/engine.hpp"
#include "meanfree/run/access.hpp"

namespace meanfree::plasma {

/// Each component of a field is at its own staggered points.
std::unique_ptr<Access> make_access(const Problem& problem, Engine& engine);

}  // namespace meanfree::plasma
