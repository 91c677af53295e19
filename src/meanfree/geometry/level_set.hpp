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

  std::vector<Span> solid(const Grid& grid) const override;
  std::vector<bool> contains(std::span<const Point> points) const override;
  std::vector<std::optional<Hit>> hits(std::span<const Point> from, std::span<const Point> to) const override;

 private:
  Footprint trace(const Grid& grid, bool with_cuts) const;
  std::vector<double> levels_at(std::span<const Point> points) const;

  Formula level_;
  Box bounds_;
  bool invert_;
};

}  // namespace meanfree
