#pragma once

#include "meanfree/geometry/material_map.hpp"

namespace meanfree {

/// A grid over the same domain with at most `most_cells`, which is the grid itself if that is small enough.
Grid coarsened(Grid grid, double most_cells);

/// About how much fluid there is in which rows, from a coarse grid. It takes little time however large the grid is, and
/// comes out alike on every rank.
class FluidCensus {
 public:
  FluidCensus(const Grid& grid, const std::vector<Body>& bodies);

  struct Count {
    double fluid = 0;
    double spanned = 0;  ///< From the first fluid cell of each row to its last.
  };

  /// In a box of whole rows.
  Count cells_in(const CellBox& box) const;

 private:
  Vec<double, 2> below(Index y, Index z) const;

  Cell cells_;
  Cell coarse_;
  std::vector<Vec<double, 2>>
      below_;  ///< Each corner of the coarse rows has the count below it, as shares of all cells.
};

}  // namespace meanfree
