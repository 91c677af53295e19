#pragma once

#include "meanfree/geometry/shape.hpp"
#include "meanfree/io/voxel_file.hpp"

namespace meanfree {

/// The set voxels of a mask that fills a space. Past the space's faces, it goes on as it is on them.
class Voxels : public Shape {
 public:
  Voxels(VoxelMask mask, const Space& space, bool invert);

  Box bounds() const override { return {space_.used(space_.lower), space_.used(space_.lower + space_.size)}; }

  /// A staircase of cells. A diagonal link into a solid cell gets no cut, which means the same as one half-way.
  Footprint footprint(const Grid& grid) const override;

  std::vector<Span> solid(const Grid& grid) const override;
  std::vector<bool> contains(std::span<const Point> points) const override;
  std::vector<std::optional<Hit>> hits(std::span<const Point> from, std::span<const Point> to) const override;

 private:
  bool is_solid(const Cell& voxel) const { return is_set_[place_in(box_up_to(space_.cells), voxel)] != invert_; }

  /// A point on a face between voxels belongs to the upper one, whatever the rounding.
  Cell voxel_of(const Point& point) const { return space_.cell_of(point + 1e-12 * space_.size); }

  std::optional<Hit> hit(const Point& from, const Point& to) const;

  Space space_;  ///< Its cells are the voxels.
  std::vector<bool> is_set_;
  bool invert_;
};

}  // namespace meanfree
