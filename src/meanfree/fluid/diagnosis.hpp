#pragma once

#include <string>

#include "meanfree/fluid/engine.hpp"

namespace meanfree::fluid {

/// For a state that is not sound: what is wrong, where and when, and what to change.
std::string diagnose(const Problem& problem, Engine& engine);

}  // namespace meanfree::fluid
