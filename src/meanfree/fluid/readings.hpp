// What is read from an engine.
#pragma once

#include "meanfree/base/exact_sum.hpp"
#include "meanfree/fluid/physics/observables.hpp"
#include "meanfree/fluid/settings.hpp"

namespace meanfree::fluid {

/// The momentum that a body takes from the fluid in a step, and its moment about cell (0, 0, 0). Lattice units.
struct Load {
  Point force;
  Point moment;
};

/// Sums over fluid cells, in lattice units at a reference density of 1.
struct Survey {
  double excess = 0;
  Point velocity;
  double speed_squared = 0;
  double largest_speed_squared = 0;

  template <class Real>
  static Survey of(const SurveySums<Real>& sums) {
    return {sums[0], {sums[1], sums[2], sums[3]}, sums[4], sums[5]};
  }

  bool is_finite() const { return std::isfinite(excess + speed_squared); }
  bool is_sound() const { return is_finite() && std::sqrt(largest_speed_squared) <= mach_limit * sound_speed; }
};

/// These two add up their parts so that the order does not matter.
class LoadSum {
 public:
  void include(const Load& part) {
    for (int a = 0; a < 3; ++a) {
      sums_[a] += part.force[a];
      sums_[3 + a] += part.moment[a];
    }
  }

  Load value() const {
    return {Point::from([&](int a) { return sums_[a].value(); }),
            Point::from([&](int a) { return sums_[3 + a].value(); })};
  }

  friend LoadSum operator+(LoadSum a, const LoadSum& b) {
    a.sums_ += b.sums_;
    return a;
  }

 private:
  Vec<ExactSum, 6> sums_;
};

class SurveySum {
 public:
  void include(const Survey& part) {
    for (int a = 0; a < 3; ++a) sums_[a] += part.velocity[a];
    sums_[3] += part.excess;
    sums_[4] += part.speed_squared;
    largest_ = std::max(largest_, part.largest_speed_squared);
  }

  Survey value() const {
    return {sums_[3].value(), Point::from([&](int a) { return sums_[a].value(); }), sums_[4].value(), largest_};
  }

  friend SurveySum operator+(SurveySum a, const SurveySum& b) {
    a.sums_ += b.sums_;
    a.largest_ = std::max(a.largest_, b.largest_);
    return a;
  }

 private:
  Vec<ExactSum, 5> sums_;
  double largest_ = 0;
};

/// The state of one cell, in lattice units.
struct CellState {
  double excess;
  Point velocity;

  /// NaN stands for a solid, so fluid that is not a number becomes infinity.
  template <class Real>
  static CellState of(const Observed<Real>& state) {
    if (std::isnan(state[0])) return {Box::infinity, Point::all(Box::infinity)};
    return {state[0], {state[1], state[2], state[3]}};
  }
};

/// Cells of a row, and where their states are wanted.
struct RowRequest {
  Index row;
  Range x;
  CellState* states;
};

}  // namespace meanfree::fluid
