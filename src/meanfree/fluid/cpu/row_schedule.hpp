#pragma once

#include "meanfree/device/cpu/skewed_pass.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// The cost of a step, counted in cell updates.
double total_work(const Problem& problem);

/// The pass over the problem's rows. Its outer axis is z and its inner y. In 2D the outer is y.
cpu::SkewedPass make_row_schedule(const Problem& problem);

}  // namespace meanfree::fluid
