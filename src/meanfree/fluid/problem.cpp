#include "meanfree/fluid/problem.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/fluid/gpu/footprint.hpp"
#include "meanfree/fluid/readings.hpp"
#include "meanfree/run/body_settings.hpp"

namespace meanfree::fluid {
namespace {

/// Empty if the bytes fit.
std::string memory_refusal(const Settings& settings, double bytes, const DeviceInfo& device, const Ranks& ranks) {
  return meanfree::memory_refusal(
      settings.domain_place, bytes, device, ranks,
      settings.precision == Precision::float16 ? "use fewer cells" : "use fewer cells, or a lower fluid.precision");
}

}  // namespace

Problem::Problem(const Value& root, const Circumstances& circumstances)
    : settings(root),
      map(hold_share(root, circumstances)),
      drainage(settings, map),
      model(plan ? plan->model : choose_model(settings, map, drainage, circumstances.checkpoint)),
      layout(settings, map, model.velocities, circumstances.device ? circumstances.device->kind : DeviceKind::cpu),
      walls(settings, model, map, drainage, layout),
      faces(settings, model, map, drainage, layout, walls) {
  choose_device(circumstances.device);
}

/// Narrows the settings' grid to this rank's rows. A case that is far too large is refused at once.
MaterialMap Problem::hold_share(const Value& root, const Circumstances& circumstances) {
  std::vector<Body> bodies = settings.cap(read_bodies(root, settings.grid.given_space(), {"surface_velocity"}));
  const Ranks& ranks = circumstances.ranks;
  const bool is_planned = circumstances.planned_ranks > 0;
  Shares shares(settings.grid, bodies, is_planned ? circumstances.planned_ranks : ranks.count());
  if (is_planned) plan.emplace(settings, bodies, shares);
  Partition partition = shares.partition(ranks, is_planned ? -1 : ranks.rank());
  settings.grid = partition.grid();

  const Grid& grid = settings.grid;
  const double cell_bytes =
      settings.velocities.value_or(grid.dimensions == 2 ? D2Q9::size : D3Q19::size) * bytes_of(settings.precision);
  const double row_tables = 64 * static_cast<double>(grid.rows());
  const double all_fluid = static_cast<double>(grid.rows() * grid.cells[0]) * cell_bytes + row_tables;
  if (const DeviceInfo device = roomiest_device(circumstances.device, all_fluid); all_fluid > device.memory) {
    const std::string refusal =
        memory_refusal(settings, shares.live_cells(ranks.rank()) * cell_bytes + row_tables, device, ranks);
    if (!refusal.empty()) throw InputError(refusal);
  }
  return {std::move(partition), std::move(bodies), !is_planned};
}

void Problem::choose_device(const WantedDevice& wanted) {
  // A core moves some 6 billion populations in a second, and past 8 cores memory holds them back.
  const double rate = 6e9 * ranks().count() * ranks().min(std::min(cpu::threads(), 8));
  const Demand demand{static_cast<double>(map.fluid_cells()) * model.velocities / rate,
                      static_cast<double>(model.clock.steps),
                      [&](const DeviceInfo& device) { return objection_to(device); }};
  choice = choose_device_together(ranks(), wanted, demand);
}

std::string Problem::objection_to(const DeviceInfo& device) {
  if (settings.precision == Precision::float64 && !device.has_float64) {
    return fmt::format("{} ({}) has no float64; set fluid.precision = \"float32\", or use another device",
                       device.name(), device.description);
  }
  if (!layout.serves(device.kind)) layout = Layout(settings, map, model.velocities, device.kind);
  if (device.kind == DeviceKind::cpu) return memory_refusal(settings, memory_bytes(device), device, ranks());
  const gpu::Footprint footprint(*this, device.kind);
  std::string refusal = memory_refusal(settings, footprint.on_device, device, ranks());
  const double on_host = table_bytes() + footprint.on_host + (device.has_own_memory ? 0 : footprint.on_device);
  return refusal.empty() ? memory_refusal(settings, on_host, find_device("cpu"), ranks()) : refusal;
}

double Problem::table_bytes() const {
  const std::size_t real = std::max(bytes_of(settings.precision), 4);
  std::size_t bytes =
      layout.bytes() + map.bytes() + walls.links.size() * sizeof(WallLinks::Link) + walls.patches.bytes();
  bytes += faces.pushes.bytes() + faces.outlet_links.bytes() + faces.outlet_cells.bytes() + faces.states.bytes();
  bytes += faces.outlet_cells.size() * (sizeof(Point) + real);
  bytes += faces.drives.bytes();
  for (Index row = 0; row < settings.grid.rows() && settings.mean_fields > 0; ++row) {
    bytes += settings.mean_fields * map.fluid_cells_in(row) * sizeof(CellState);
  }
  for (const FaceLinks::PushFormula& formula : faces.push_formulas) {
    bytes += formula.points.size() * (sizeof(Point) + (formula.varies() ? real * round_steps + 32 : real));
  }
  return program_bytes + static_cast<double>(bytes);
}

double Problem::memory_bytes(const DeviceInfo& device) const {
  if (device.kind != DeviceKind::cpu) return gpu::Footprint(*this, device.kind).on_device;
  const std::size_t real = std::max(bytes_of(settings.precision), 4);
  const std::size_t links = 2 * walls.links.size() + faces.outlet_cells.size() * (2 * model.velocities + 1);
  return table_bytes() +
         static_cast<double>(layout.size() * bytes_of(settings.precision) + 48 * settings.grid.rows() + real * links);
}

}  // namespace meanfree::fluid
