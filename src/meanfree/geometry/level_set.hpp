#pragma once

#include "meanfree/base/formula.hpp"
#include "meanfree/geometry/shape.hpp"

namespace meanfree {

/// The region in which a formula is negative or, inverted, positive.
class LevelSet : public Shape {
 public:
  LevelSet(const Formula& level, const Box& bounds, bool invert);

  Box bounds() const override { return bounds_; }

  /// Throws an InputError where the formula is NaN at a cell's centre.
  Footprint footprint(const Grid& grid) const override;

  std::vector<bool> hides(const Point& from, std::span<const Point> fluid_points) const override;

 private:
  Formula level_;
  Box bounds_;
  bool invert_;
};

}  // namespace meanfree
