#pragma once

#include "meanfree/geometry/fluid_census.hpp"

namespace meanfree::fluid {

/// Cuts the rows into shares of about equal fluid, and chooses the halo's depth. It looks only at a coarse grid, and
/// comes out alike on every rank.
class Shares {
 public:
  /// The bodies must outlive it.
  Shares(const Grid& grid, const std::vector<Body>& bodies, int ranks);

  int ranks() const { return decomposition_.ranks(); }
  Index halo() const { return halo_; }

  /// As `Partition` takes them.
  Partition partition(const Ranks& ranks, int rank) const { return {grid_, ranks, decomposition_, halo_, rank}; }

  /// About the fluid within `depth` of a rank's own rows.
  double cells_within(int rank, Index depth, double FluidCensus::Count::* which = &FluidCensus::Count::fluid) const;
  double stored_cells(int rank) const { return cells_within(rank, halo_ + 1, &FluidCensus::Count::spanned); }
  double live_cells(int rank) const { return cells_within(rank, halo_); }

  double rows_held(int rank) const {
    const Cell sizes = sizes_of(rows_near(grid_, decomposition_.box(rank), halo_ + 1));
    return static_cast<double>(sizes[1] * sizes[2]);
  }

  /// The cells that a rank updates in a step, on average between two messages.
  double work(int rank) const { return cells_within(rank, halo_ / 2); }

 private:
  const FluidCensus& census() const;

  Grid grid_;
  const std::vector<Body>& bodies_;
  mutable std::optional<FluidCensus> census_;  ///< One rank seldom needs it.
  Decomposition decomposition_;
  Index halo_ = 0;
};

}  // namespace meanfree::fluid
