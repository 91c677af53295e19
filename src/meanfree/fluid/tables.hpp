#pragma once

#include "meanfree/fluid/solver.hpp"

namespace meanfree::fluid {

OutputKind totals_output(FluidSolver& solver);
OutputKind force_output(FluidSolver& solver);
OutputKind flux_output(FluidSolver& solver);

}  // namespace meanfree::fluid
