#pragma once

#include <span>
#include <vector>

#include "meanfree/base/triangle.hpp"
#include "meanfree/geometry/shape.hpp"

namespace meanfree {

/// A triangle crosses the link from `cell` in the direction asked for.
struct Crossing {
  Cell cell;
  float fraction = 0;
  int entering = 0;  ///< 1 against the triangle's normal, -1 with it.
  Vec<float> normal;
};

/// Where triangles cross the lines through cell centres that run along `offset`, whose first entry that is not 0
/// is 1. It covers the links with an end in a held row, also before and behind the grid.
///
/// The tests are exact, on coordinates rounded to 2^-18 cells. So a line through an edge or a vertex crosses one of
/// the triangles there, never two or none.
std::vector<Crossing> find_crossings(std::span<const Triangle> triangles, const Grid& grid, const Cell& offset);

/// The point that stands for the centre of `cell` in those tests.
Point position_tested(const Grid& grid, const Cell& cell);

}  // namespace meanfree
