#include "meanfree/fluid/problem.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/run/body_settings.hpp"

namespace meanfree::fluid {
namespace {

/// The program, its libraries, and the slices that outputs work on.
constexpr double fixed_bytes = 20 << 20;

void require_memory(const Settings& settings, double bytes) {
  if (bytes <= cpu::memory_limit()) return;
  throw InputError(fmt::format("{}: the run needs at least {} of memory, and there are {}; use fewer cells{}",
                               settings.domain_place, format_bytes(bytes), format_bytes(cpu::memory_limit()),
                               settings.precision == Precision::float16 ? "" : ", or a lower fluid.precision"));
}

/// The share of the domain that is fluid at least, from a coarse grid.
double least_fluid_share(Grid grid, const std::vector<Body>& bodies) {
  const double coarsening = std::ceil(std::pow(static_cast<double>(grid.count()) / 1e5, 1.0 / grid.dimensions));
  grid.spacing *= coarsening;
  for (int a = 0; a < grid.dimensions; ++a) grid.cells[a] = divide_up(grid.cells[a], static_cast<Index>(coarsening));
  if (grid.dimensions == 2) grid.lower[2] = -grid.spacing / 2;
  std::vector<bool> is_solid(grid.count());
  try {
    for (const Body& body : bodies) {
      for (const Span& span : body.shape->footprint(grid).solid) {
        std::fill_n(is_solid.begin() + span.row * grid.cells[0] + span.x.begin, span.x.size(), true);
      }
    }
  } catch (const InputError&) {
    return 1;
  }
  return static_cast<double>(std::count(is_solid.begin(), is_solid.end(), false)) / static_cast<double>(grid.count());
}

/// Refuses a case that is far too large before any time goes into it.
std::vector<Body> read_bodies_that_fit(const Value& root, const Settings& settings) {
  const Grid& grid = settings.grid;
  std::vector<Body> bodies = read_bodies(root, grid.dimensions);
  const int velocities = settings.velocities.value_or(grid.dimensions == 2 ? D2Q9::size : D3Q19::size);
  const double all_fluid = static_cast<double>(grid.count()) * velocities * bytes_of(settings.precision);
  const double row_tables = 64 * static_cast<double>(grid.rows());
  if (all_fluid + row_tables > cpu::memory_limit()) {
    require_memory(settings, all_fluid * least_fluid_share(grid, bodies) + row_tables);
  }
  return bodies;
}

}  // namespace

Problem::Problem(const Value& root)
    : settings(root),
      map(settings.grid, read_bodies_that_fit(root, settings)),
      drainage(settings, map),
      model(choose_model(settings, map, drainage)),
      layout(settings, map, model.velocities),
      walls(settings, model, map, drainage, layout),
      faces(settings, model, map, drainage, layout) {
  require_memory(settings, memory_bytes());
}

double Problem::memory_bytes() const {
  const std::size_t real = std::max(bytes_of(settings.precision), 4);
  std::size_t bytes =
      layout.size() * bytes_of(settings.precision) + layout.bytes() + map.bytes() + 48 * settings.grid.rows();
  bytes += walls.links.size() * (sizeof(WallLinks::Link) + 2 * real) + walls.patches.bytes();
  bytes += faces.pushes.bytes() + faces.outlet_links.bytes() + faces.outlet_cells.bytes();
  bytes += faces.outlet_cells.size() * (sizeof(Point) + real * (2 * model.velocities + 2));
  for (const FaceLinks::PushFormula& formula : faces.push_formulas) {
    bytes += formula.points.size() * (sizeof(Point) + (formula.varies() ? real * round_steps + 32 : real));
  }
  return fixed_bytes + static_cast<double>(bytes);
}

}  // namespace meanfree::fluid
