#pragma once

#include <functional>

#include "meanfree/geometry/shape.hpp"

namespace meanfree {

/// A flat, round sheet. In 2D it is a straight piece of line.
class Disc : public Shape {
 public:
  /// `normal` is a unit vector. It points to the front, to which points on the disc belong.
  Disc(const Point& center, const Point& normal, double radius) : center(center), normal(normal), radius(radius) {}

  double height_of(const Point& point) const { return dot(point - center, normal); }

  /// Whether a point lies within the rim, seen along the normal.
  bool covers(const Point& point) const { return norm(point - center - height_of(point) * normal) <= radius; }

  /// Calls `visit(cell, row)` for the held cells whose heights are within `reach` of 0, and that are near the rim or
  /// within it.
  void for_each_cell_near(const Grid& grid, double reach, const std::function<void(const Cell&, Index)>& visit) const;

  Box bounds() const override { return Box{center, center}.grown(radius); }
  Footprint footprint(const Grid& grid) const override;
  std::vector<Span> solid(const Grid& /*grid*/) const override { return {}; }
  std::vector<bool> contains(std::span<const Point> points) const override { return std::vector<bool>(points.size()); }
  std::vector<std::optional<Hit>> hits(std::span<const Point> from, std::span<const Point> to) const override;

  Point center;
  Point normal;
  double radius;

 private:
  std::optional<Hit> hit(const Point& from, const Point& to) const;
};

}  // namespace meanfree
