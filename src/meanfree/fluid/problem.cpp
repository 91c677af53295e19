#include "meanfree/fluid/problem.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/fluid/gpu/footprint.hpp"
#include "meanfree/run/body_settings.hpp"

namespace meanfree::fluid {
namespace {

/// The program, its libraries, and the slices that outputs work on.
constexpr double fixed_bytes = 20 << 20;

/// Empty if the bytes fit.
std::string memory_refusal(const Settings& settings, double bytes, const DeviceInfo& device) {
  if (bytes <= device.memory) return {};
  return fmt::format("{}: the run needs at least {} of memory, and there are {}{}; use fewer cells{}",
                     settings.domain_place, format_bytes(bytes), format_bytes(device.memory),
                     device.kind == DeviceKind::cpu ? "" : " on " + device.name(),
                     settings.precision == Precision::float16 ? "" : ", or a lower fluid.precision");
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
std::vector<Body> read_bodies_that_fit(const Value& root, const Settings& settings, const WantedDevice& wanted) {
  const Grid& grid = settings.grid;
  std::vector<Body> bodies = read_bodies(root, grid.dimensions);
  const int velocities = settings.velocities.value_or(grid.dimensions == 2 ? D2Q9::size : D3Q19::size);
  const double all_fluid = static_cast<double>(grid.count()) * velocities * bytes_of(settings.precision);
  const double row_tables = 64 * static_cast<double>(grid.rows());
  if (const DeviceInfo device = roomiest_device(wanted, all_fluid + row_tables);
      all_fluid + row_tables > device.memory) {
    const std::string refusal =
        memory_refusal(settings, all_fluid * least_fluid_share(grid, bodies) + row_tables, device);
    if (!refusal.empty()) throw InputError(refusal);
  }
  return bodies;
}

}  // namespace

Problem::Problem(const Value& root, const WantedDevice& wanted)
    : settings(root),
      map(settings.grid, read_bodies_that_fit(root, settings, wanted)),
      drainage(settings, map),
      model(choose_model(settings, map, drainage)),
      layout(settings, map, model.velocities, wanted ? wanted->kind : DeviceKind::cpu),
      walls(settings, model, map, drainage, layout),
      faces(settings, model, map, drainage, layout) {
  // A core moves some 6 billion populations in a second, and past 8 cores memory holds them back.
  const double rate = 6e9 * std::min(cpu::threads(), 8);
  choice = choose_device(
      wanted, {static_cast<double>(map.fluid_cells()) * model.velocities / rate, static_cast<double>(model.clock.steps),
               [&](const DeviceInfo& device) { return objection_to(device); }});
}

std::string Problem::objection_to(const DeviceInfo& device) {
  if (settings.precision == Precision::float64 && !device.has_float64) {
    return fmt::format("{} ({}) has no float64; set fluid.precision = \"float32\", or use another device",
                       device.name(), device.description);
  }
  if (!layout.serves(device.kind)) layout = Layout(settings, map, model.velocities, device.kind);
  if (device.kind == DeviceKind::cpu) return memory_refusal(settings, memory_bytes(device), device);
  const gpu::Footprint footprint(*this, device.kind);
  std::string refusal = memory_refusal(settings, footprint.on_device, device);
  const double on_host = table_bytes() + footprint.on_host + (device.has_own_memory ? 0 : footprint.on_device);
  return refusal.empty() ? memory_refusal(settings, on_host, find_device("cpu")) : refusal;
}

double Problem::table_bytes() const {
  const std::size_t real = std::max(bytes_of(settings.precision), 4);
  std::size_t bytes =
      layout.bytes() + map.bytes() + walls.links.size() * sizeof(WallLinks::Link) + walls.patches.bytes();
  bytes += faces.pushes.bytes() + faces.outlet_links.bytes() + faces.outlet_cells.bytes();
  bytes += faces.outlet_cells.size() * (sizeof(Point) + real);
  for (const FaceLinks::PushFormula& formula : faces.push_formulas) {
    bytes += formula.points.size() * (sizeof(Point) + (formula.varies() ? real * round_steps + 32 : real));
  }
  return fixed_bytes + static_cast<double>(bytes);
}

double Problem::memory_bytes(const DeviceInfo& device) const {
  if (device.kind != DeviceKind::cpu) return gpu::Footprint(*this, device.kind).on_device;
  const std::size_t real = std::max(bytes_of(settings.precision), 4);
  const std::size_t links = 2 * walls.links.size() + faces.outlet_cells.size() * (2 * model.velocities + 1);
  return table_bytes() +
         static_cast<double>(layout.size() * bytes_of(settings.precision) + 48 * settings.grid.rows() + real * links);
}

}  // namespace meanfree::fluid
