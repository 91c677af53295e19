#pragma once

#include "meanfree/run/solver.hpp"

namespace meanfree::sph {

/// Smoothed particle hydrodynamics of a liquid with a free surface. See docs/sph.md.
SolverKind solver_kind();

}  // namespace meanfree::sph
