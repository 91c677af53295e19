#pragma once

#include "meanfree/geometry/disc.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

struct Settings;

/// The part of an opening's disc that bodies and faces leave to the fluid, and the developed laminar flow along a duct
/// of that shape: the solution of Poisson's equation, on a raster of its own.
class Section {
 public:
  Section() = default;
  Section(const Disc& disc, const Settings& settings, const std::vector<Body>& bodies);

  /// In 2D, the width.
  double area() const { return area_; }

  /// The speed over its mean, at a point as seen along the normal.
  double profile(const Point& point) const;

 private:
  struct Node;

  Point position(const Cell& node) const;
  std::vector<Node> connect(const Disc& disc, const Settings& settings, const std::vector<Body>& bodies) const;
  void solve(const std::vector<Node>& nodes);

  Point first_;                 ///< The position of node 0.
  std::array<Point, 2> steps_;  ///< From a node to the next.
  CellBox raster_;
  std::vector<double> speeds_;
  double area_ = 0;
};

}  // namespace meanfree::fluid
