#pragma once

#include "meanfree/run/solver.hpp"

namespace meanfree::plasma {

/// Relativistic, electromagnetic particle-in-cell. See docs/plasma.md.
SolverKind solver_kind();

}  // namespace meanfree::plasma
