#pragma once

#include <memory>
#include <mutex>

#include "meanfree/geometry/mesh_parts.hpp"
#include "meanfree/geometry/shape.hpp"
#include "meanfree/geometry/triangle_tree.hpp"

namespace meanfree {

/// A body bounded by triangles.
class MeshShape : public Shape {
 public:
  MeshShape(const MeshParts& parts, bool invert);

  Box bounds() const override { return bounds_; }
  Footprint footprint(const Grid& grid) const override;
  std::vector<bool> hides(const Point& from, std::span<const Point> fluid_points) const override;

 private:
  std::vector<Span> solid_spans(const Grid& grid) const;
  void mark_leaky_inside(const Grid& grid, Index row, Range x, std::vector<char>& inside) const;

  std::vector<Triangle> triangles_;  ///< The closed surfaces, then the leaky ones, then the sheets.
  std::size_t closed_count_;
  std::size_t leaky_count_;
  TriangleTree leaky_;
  Box bounds_;
  bool invert_;

  // Most runs never ask what a mesh hides.
  mutable std::once_flag tree_built_;
  mutable std::unique_ptr<TriangleTree> tree_;
};

}  // namespace meanfree
