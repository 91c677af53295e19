#include "meanfree/fluid/plan.hpp"

#include "meanfree/fluid/readings.hpp"
#include "meanfree/fluid/wall_links.hpp"

namespace meanfree::fluid {
namespace {

constexpr double most_coarse_cells = 2e6;

/// Runs, their origins and the other tables by row.
constexpr double row_bytes = 112;

MaterialMap coarse_map(const Grid& grid, const std::vector<Body>& bodies) {
  const Grid coarse = coarsened(grid, most_coarse_cells);
  MaterialMap map(coarse, bodies, coarse.count() == grid.count());
  return map.fluid_cells() > 0 ? std::move(map) : MaterialMap(coarse, {});
}

Model plan_model(const Settings& settings, const MaterialMap& map) {
  try {
    return choose_model(settings, map, Drainage(settings, map));
  } catch (const InputError&) {
    // Coarse cells can close a gap that the real ones leave open.
    if (map.grid().count() == settings.grid.count()) throw;
    const MaterialMap open(map.grid(), {});
    return choose_model(settings, open, Drainage(settings, open));
  }
}

}  // namespace

Plan::Plan(const Settings& settings, const std::vector<Body>& bodies, const Shares& shares)
    : map(coarse_map(settings.grid, bodies)), model(plan_model(settings, map)) {
  const Grid& grid = settings.grid;
  const double cell_bytes = model.velocities * bytes_of(settings.precision);
  const double real = std::max(bytes_of(settings.precision), 4);
  // Links are taken to be spread evenly over the fluid. Their share of it falls as the cells shrink.
  double cuts = 0;
  for (Index row = 0; row < map.grid().rows(); ++row) cuts += static_cast<double>(map.cuts(row).size());
  const double cuts_per_cell = cuts / static_cast<double>(map.fluid_cells()) * grid.spacing / map.grid().spacing;
  const double link_bytes = cuts_per_cell * (sizeof(Cut) + sizeof(WallLinks::Link) + 2 * real);
  const double padding = 1 + std::min(16 / static_cast<double>(grid.cells[0]), 0.1);

  for (int rank = 0; rank < shares.ranks(); ++rank) {
    const double own = shares.cells_within(rank, 0);
    const double bytes =
        program_bytes + shares.stored_cells(rank) * padding * cell_bytes +
        shares.live_cells(rank) * (link_bytes + static_cast<double>(settings.mean_fields * sizeof(CellState))) +
        row_bytes * shares.rows_held(rank);
    fewest_cells = std::min(fewest_cells, own);
    most_cells = std::max(most_cells, own);
    most_work = std::max(most_work, shares.work(rank) * (1 + cuts_per_cell));
    most_bytes = std::max(most_bytes, bytes);
    most_halo_bytes = std::max(most_halo_bytes, (shares.live_cells(rank) - own) * cell_bytes);
    all_bytes += bytes;
    idle_ranks += shares.rows_held(rank) == 0 ? 1 : 0;
  }
}

}  // namespace meanfree::fluid
