#pragma once

#include "meanfree/fluid/problem.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree::fluid {

/// Collective. What was chosen for a case, and why.
std::vector<Fact> describe(const Problem& problem);

/// From a few hundredths of a second of the same method on a small box.
double estimate_step_seconds(const Problem& problem, Device& device);

}  // namespace meanfree::fluid
