#pragma once

#include <vector>

#include "meanfree/base/triangle.hpp"
#include "meanfree/geometry/shape.hpp"

namespace meanfree {

/// A hierarchy of boxes over triangles.
class TriangleTree {
 public:
  explicit TriangleTree(std::vector<Triangle> triangles);

  /// The generalised winding number: the solid angle of the triangles over 4 pi. It is near 1 inside a surface and
  /// near 0 outside, even with holes and cracks. Far groups count as dipoles (Barill et al. 2018), to about 0.02.
  double winding_number(const Point& point) const;

  std::optional<Hit> first_hit(const Point& from, const Point& to) const;

  Box bounds() const { return nodes_.empty() ? Box{} : nodes_[0].box; }

 private:
  /// Nodes are in depth-first order, so a node's children follow it and `after` skips them.
  struct Node {
    Box box;
    Point center;
    Point area;
    double radius_squared = 0;
    Range triangles;
    std::size_t after = 0;
  };

  void build(Range triangles);

  template <class Enter, class Visit>
  void walk(const Enter& enter, const Visit& visit) const;

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace meanfree
