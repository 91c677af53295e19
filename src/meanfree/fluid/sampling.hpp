// Looks at a case's formulas over space and time, before the run. A value that is not finite is an InputError.
#pragma once

#include <functional>

#include "meanfree/base/exact_sum.hpp"
#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

struct Extremes {
  double lowest = Box::infinity;
  double highest = -Box::infinity;
  ExactSum sum;
  double count = 0;

  void include(double value) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    sum += value;
    ++count;
  }

  friend Extremes operator+(const Extremes& a, const Extremes& b) {
    return {std::min(a.lowest, b.lowest), std::max(a.highest, b.highest), a.sum + b.sum, a.count + b.count};
  }

  double spread() const { return std::max(highest - lowest, 0.0); }
};

/// Points on a face or on a surface.
struct FacePoints {
  FacePoints() = default;

  /// Collective, with each rank giving a point for some of its own cells.
  FacePoints(const MaterialMap& map, const std::vector<Cell>& cells, std::vector<Point> points);

  std::vector<Point> own;
  Index count = 0;
  std::vector<Point> few;  ///< Scattered over the whole face, and the same on every rank.
};

/// Collective. The extremes over all fluid cells of `measure(vector)`.
Extremes over_fluid(const Given<VectorFormula>& given, const MaterialMap& map, double time,
                    double (*measure)(const Point&));

/// Calls `visit(time's number, value)` for each time and point.
void over_points(const Given<VectorFormula>& given, std::span<const Point> points, std::span<const double> times,
                 int dimensions, const std::function<void(std::size_t, const Point&)>& visit);

/// How a formula goes until some time, from 20,000 times at each of the points.
struct History {
  std::vector<double> turning_times;  ///< When it is lowest and highest.
  double frequency = 0;               ///< The angular frequency of its swings. A ramp or one pulse has none.
};

History follow(const Formula& formula, std::span<const Point> points, double end);

/// `count` times until `end` that no period falls in step with, and those at which the components are extreme.
/// Only 0 for a vector that does not vary in time.
std::vector<double> telling_times(const VectorFormula& vector, std::span<const Point> points, double end, int count);

}  // namespace meanfree::fluid
