#pragma once

#include "meanfree/plasma/problem.hpp"

namespace meanfree::plasma {

std::vector<Fact> describe(const Problem& problem);

/// From a brief trial of a small case with the same method.
double estimate_step_seconds(const Problem& problem, Device& device);

}  // namespace meanfree::plasma
