// The `[initial]` fields in boxes of laboratory cells, in the solver's units and with x running fastest.
#pragma once

#include "meanfree/plasma/problem.hpp"

namespace meanfree::plasma {

/// Throws an InputError that names a point where it is not finite. Past a face, a formula is asked at the face.
std::vector<double> initial_field(const Problem& problem, const Layout& layout, int component, const CellBox& box);

std::vector<double> initial_divergence(const Problem& problem, const Layout& layout, const CellBox& box);

}  // namespace meanfree::plasma
