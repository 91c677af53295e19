// Looks at a case's formulas over space and time, before the run. A value that is not finite is an InputError.
#pragma once

#include <functional>

#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

struct Extremes {
  double lowest = Box::infinity;
  double highest = -Box::infinity;
  double sum = 0;
  double count = 0;

  void include(double value) { include({value, value, value, 1}); }
  void include(const Extremes& other) {
    *this = {std::min(lowest, other.lowest), std::max(highest, other.highest), sum + other.sum, count + other.count};
  }
  double spread() const { return std::max(highest - lowest, 0.0); }
};

/// The extremes over all fluid cells of `measure(vector)`.
Extremes over_fluid(const Given<VectorFormula>& given, const MaterialMap& map, double time,
                    double (*measure)(const Point&));

/// Calls `visit(time's number, value)` for each time and point.
void over_points(const Given<VectorFormula>& given, std::span<const Point> points, std::span<const double> times,
                 int dimensions, const std::function<void(std::size_t, const Point&)>& visit);

/// How a formula goes until some time, from 20,000 times at each of a few points.
struct History {
  std::vector<double> turning_times;  ///< When it is lowest and highest.
  double frequency = 0;               ///< The angular frequency of its swings. A ramp or one pulse has none.
};

History follow(const Formula& formula, std::span<const Point> points, double end);

/// `count` times until `end` that no period falls in step with, and those at which the components are extreme.
/// Only 0 for a vector that does not vary in time.
std::vector<double> telling_times(const VectorFormula& vector, std::span<const Point> points, double end, int count);

}  // namespace meanfree::fluid
