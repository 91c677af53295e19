#pragma once

#include "meanfree/base/formula.hpp"

namespace meanfree {

/// The formula of a key of the table at `origin`. Throws an InputError that names a point where it is not finite.
std::vector<double> finite_values(const Formula& formula, std::span<const Point> points, int dimensions,
                                  const std::string& origin, std::string_view key, double time = 0);

}  // namespace meanfree
