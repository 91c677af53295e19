// Poisson's equation on the nodes of a lattice, by modes across one axis and in closed form along it. Any rank can work
// out any box by itself, with the same bits.
#pragma once

#include <vector>

#include "meanfree/base/cell_box.hpp"

namespace meanfree {

/// Values at the nodes of a box, with x running fastest.
struct NodeValues {
  CellBox box;
  std::vector<double> values;

  double operator[](const Cell& node) const { return values[place_in(box, node)]; }
};

/// The sum over the axes of weight × (2 φ - φ before - φ after) equals the source.
struct PoissonAxis {
  double weight = 0;  ///< It is 0 for an ignored axis, which is periodic.
  Range cells;        ///< Its ends are the nodes `begin` and `end`, which are one node if it is periodic.
  bool is_periodic = true;
  std::array<bool, 2> is_grounded{};  ///< At the lower and the upper end. Past any other end lies free space.
};

/// For a box that may reach two nodes past the ends. If both other axes are periodic, it leaves out the source's mean
/// over each plane normal to the `line` axis.
///
/// Free space is exact along that axis. Across it, the source has images of changing sign some widths away, which
/// alter the field by up to 2% at the ends, and by under 0.2% half-way there.
NodeValues solve_poisson(const std::array<PoissonAxis, 3>& axes, int line, const NodeValues& source,
                         const CellBox& box);

}  // namespace meanfree
