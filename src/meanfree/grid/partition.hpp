#pragma once

#include "meanfree/domain/decomposition.hpp"
#include "meanfree/domain/ranks.hpp"
#include "meanfree/grid/grid.hpp"

namespace meanfree {

/// How the rows of a grid are shared out. A rank *owns* a box of whole rows. Its *live* rows are those and a halo
/// around them, and its grid holds one more layer, so that a live cell can look at all its neighbours.
///
/// Cells keep their numbers in the whole grid, and a rank holds no row twice, however short a periodic axis is.
class Partition {
 public:
  /// One rank that owns all.
  Partition(const Grid& grid);  // NOLINT(google-explicit-constructor)

  /// `rank` is this process's, or -1 to own nothing.
  Partition(const Grid& grid, const Ranks& ranks, Decomposition decomposition, Index halo, int rank);

  /// Cuts the rows into boxes of equal work.
  static Decomposition decompose(const Grid& grid, int ranks, const std::function<double(const CellBox&)>& work_in);

  const Grid& grid() const { return grid_; }
  const Ranks& ranks() const { return ranks_; }
  const Decomposition& decomposition() const { return decomposition_; }
  const CellBox& own_cells() const { return own_; }
  Index halo() const { return halo_; }

  /// How many cells from the own ones, the nearer way around.
  Index depth(const Cell& cell) const;
  Index depth(Index row) const { return halo_ == 0 ? 0 : depth(grid_.cell_at(0, row)); }
  bool owns(Index row) const { return depth(row) == 0; }
  bool is_live(Index row) const { return depth(row) <= halo_; }

  /// The own rows, in the order of the whole grid.
  std::vector<Index> own_rows() const;

 private:
  Grid grid_;
  Ranks ranks_;
  Decomposition decomposition_;
  Index halo_;
  CellBox own_;
};

/// The rows within `depth` of a box of rows. They may reach past a periodic face, but span no more than a period.
CellBox rows_near(const Grid& grid, const CellBox& rows, Index depth);

/// Calls `visit(part)` for the parts of `box` among those.
void for_each_near(const Grid& grid, const CellBox& box, const CellBox& rows, Index depth,
                   const std::function<void(const CellBox&)>& visit);

}  // namespace meanfree
