#pragma once

#include "meanfree/geometry/pose.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree::sph {

/// A body's `motion`.
class Motion {
 public:
  Motion(const Value& table, int dimensions);

  /// From where the body starts. Throws a RunError if that is not finite.
  Pose at(double time) const;

  /// The angular velocity.
  Point spin(double time) const;

  /// The highest speed of any corner of the box, among samples up to this time.
  double most_speed(const Box& box, double end) const;

 private:
  std::string origin_;
  VectorFormula translation_;
  VectorFormula degrees_;
  Point about_;
};

}  // namespace meanfree::sph
