#pragma once

#include "meanfree/fluid/solver.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree::fluid {

/// Velocity, pressure and vorticity. They can be read once the solver has started.
GridFields grid_fields(const FluidSolver& solver);

}  // namespace meanfree::fluid
