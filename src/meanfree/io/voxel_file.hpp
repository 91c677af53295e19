#pragma once

#include <vector>

#include "meanfree/base/vec.hpp"
#include "meanfree/io/files.hpp"

namespace meanfree {

/// Which voxels of an array hold some value, with x running fastest.
struct VoxelMask {
  Cell counts;
  std::vector<bool> is_set;
};

/// From a NumPy array indexed [x, y, z], or in 2D from the greys of a PNG picture, whose top row has the highest y.
/// Throws an InputError, also if no voxel has the value.
VoxelMask read_voxels(const Path& path, int dimensions, double value);

}  // namespace meanfree
