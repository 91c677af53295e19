#pragma once

#include "meanfree/fluid/solver.hpp"

namespace meanfree::fluid {

/// Solid cells read as 0, and what is given for them is ignored.
std::unique_ptr<Access> make_access(FluidSolver& solver, const GridFields& fields, Tracers& tracers);

}  // namespace meanfree::fluid
