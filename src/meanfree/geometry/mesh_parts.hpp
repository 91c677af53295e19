#pragma once

#include <optional>
#include <vector>

#include "meanfree/base/triangle.hpp"

namespace meanfree {

/// The triangles of a mesh, sorted by what they bound.
struct MeshParts {
  std::vector<Triangle> closed;  ///< Watertight surfaces.
  std::vector<Triangle> leaky;   ///< Surfaces that have an inside, in spite of holes or cracks.
  std::vector<Triangle> sheets;  ///< Surfaces with fluid on both sides: plates, cups, ducts.
  Index open_edges = 0;
};

/// Joins nearly equal vertices, turns the triangles of each surface one way, and decides which surfaces have an
/// inside. With `sheet`, the user decides instead, for all but the surfaces that enclose nothing.
MeshParts sort_mesh(const std::vector<Triangle>& triangles, std::optional<bool> sheet);

}  // namespace meanfree
