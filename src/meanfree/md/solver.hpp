#pragma once

#include "meanfree/run/solver.hpp"

namespace meanfree::md {

/// Molecular dynamics of atoms with pair potentials. See docs/md.md.
SolverKind solver_kind();

}  // namespace meanfree::md
