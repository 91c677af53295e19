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
  std::vector<Span> solid(const Grid& grid) const override;
  std::vector<bool> contains(std::span<const Point> points) const override;
  std::vector<std::optional<Hit>> hits(std::span<const Point> from, std::span<const Point> to) const override;

 private:
  /// A container's inside reaches a little way out of its openings, so that a tube is open right up to its ends.
  double threshold() const { return invert_ ? 0.35 : 0.5; }

  void mark_leaky_inside(const Grid& grid, Index row, Range x, std::vector<char>& inside) const;

  std::vector<Triangle> triangles_;  ///< The closed surfaces, then the leaky ones, then the sheets.
  std::size_t closed_count_;
  std::size_t leaky_count_;
  TriangleTree leaky_;
  Box bounds_;
  bool invert_;

  // Most runs never ask what a mesh contains, or where a way hits it.
  mutable std::once_flag closed_built_;
  mutable std::unique_ptr<TriangleTree> closed_;
  mutable std::once_flag tree_built_;
  mutable std::unique_ptr<TriangleTree> tree_;
};

}  // namespace meanfree
