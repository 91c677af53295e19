#include "meanfree/fluid/cpu/row_schedule.hpp"

#include "meanfree/device/cpu/machine.hpp"

namespace meanfree::fluid {
namespace {

int useful_threads(const Problem& problem) {
  constexpr Index fewest_cells_per_thread = 1500;
  return static_cast<int>(std::clamp<Index>(
      problem.map.fluid_cells() / problem.ranks().count() / fewest_cells_per_thread, 1, cpu::threads()));
}

/// A link to a wall costs about as much as a cell.
double work_of(const Problem& problem, Index run) {
  Index work = problem.layout.run(run).length;
  for (const WallLinks::Patch& patch : problem.walls.patches[run]) work += patch.links.size();
  return static_cast<double>(work);
}

}  // namespace

double total_work(const Problem& problem) {
  double work = 0;
  for (Index run = 0; run < problem.layout.runs().size(); ++run) work += work_of(problem, run);
  return work;
}

cpu::SkewedPass make_row_schedule(const Problem& problem) {
  const Grid& grid = problem.settings.grid;
  const int outer_axis = grid.dimensions - 1;
  const Index inner_size = grid.dimensions == 3 ? grid.held()[1] : 1;
  const auto wraps = [&](int axis) { return grid.periodic[axis] && grid.skipped[axis] == 0; };
  cpu::SkewedPass::Axis outer{std::vector<double>(std::max<Index>(grid.held()[outer_axis], 1)), wraps(outer_axis)};
  cpu::SkewedPass::Axis inner{std::vector<double>(inner_size), grid.dimensions == 3 && wraps(1)};

  double cells = 0;
  double cells_squared = 0;
  for (Index row = 0; row < grid.rows(); ++row) {
    double length = 0;
    double work = 0;
    const Range runs = problem.layout.runs().range(row);
    for (Index number = runs.begin; number < runs.end; ++number) {
      length += problem.layout.run(number).length;
      work += work_of(problem, number);
    }
    // The deeper a row lies in the halo, the fewer steps it takes.
    work *=
        1 - static_cast<double>(problem.partition().depth(row)) / static_cast<double>(problem.partition().halo() + 1);
    outer.work[row / inner_size] += work;
    inner.work[row % inner_size] += work;
    cells += length;
    cells_squared += length * length;
  }
  const double bytes_per_row = std::max(cells_squared / std::max(cells, 1.0), 1.0) * problem.model.velocities *
                               bytes_of(problem.settings.precision);
  return {std::move(outer), std::move(inner), bytes_per_row, round_steps, useful_threads(problem)};
}

}  // namespace meanfree::fluid
