#pragma once

#include <vector>

#include "meanfree/geometry/material_map.hpp"

namespace meanfree {

/// A field's value at a point is the weighted sum of its values in these cells.
struct Stencil {
  struct Term {
    Cell cell;
    double weight;
  };
  std::vector<Term> terms;  ///< Empty inside a body.
  int material = 0;
};

/// Linear interpolation in open fluid. Beside a wall or a face, and on it, a quadratic fitted to the fluid cells
/// that can be seen from the point, so that nothing is taken from behind a sheet.
/// The rank must own the nearest cell. The terms lie within 3 cells of it.
Stencil make_stencil(const MaterialMap& map, const Point& position);

}  // namespace meanfree
