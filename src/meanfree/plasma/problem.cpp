#include "meanfree/plasma/problem.hpp"

#include <fmt/format.h>

#include "meanfree/base/physical_constants.hpp"
#include "meanfree/device/work_division.hpp"
#include "meanfree/plasma/sweep.hpp"
#include "meanfree/plasma/time_step.hpp"
#include "meanfree/run/device_choice.hpp"

namespace meanfree::plasma {
namespace {

/// Of an absorbing layer, in cells.
constexpr Index layer_cells = 10;

/// A tile is halved while it has more particles than this, or than a 16th of all if that is still many.
constexpr double most_tile_particles = 32768;
constexpr double many_tile_particles = 1024;

Settings read_settings(const Value& root, const CheckpointReader* checkpoint) {
  Settings settings(root);
  if (checkpoint != nullptr) settings.time.step = checkpoint->one<double>("time_step");
  return settings;
}

/// The step depends on the plasma, and how far the window goes hardly on the step.
Survey take_survey(const Settings& settings) {
  std::string reason;
  const Clock clock = choose_clock(settings, 0, reason);
  return {settings, settings.window.shift_at(clock.time(clock.steps))};
}

double cells_in(const Cell& sizes) { return Point(sizes)[0] * Point(sizes)[1] * Point(sizes)[2]; }

}  // namespace

Units::Units(const Space& space, double time_step)
    : electric(si::electron_mass * si::light_speed / (si::elementary_charge * time_step)),
      density(si::permittivity * si::electron_mass / std::pow(si::elementary_charge * time_step, 2)),
      cell_volume(space.spacing(0) * space.spacing(1) * (space.dimensions == 3 ? space.spacing(2) : 1)),
      courant(space.used(Point::from([&](int a) { return si::light_speed * time_step / space.spacing(a); }))) {}

double Units::of_field(int component) const { return component < 3 ? electric : electric / si::light_speed; }

Problem::Problem(const Value& root, const Circumstances& circumstances)
    : settings(read_settings(root, circumstances.checkpoint)),
      ranks(circumstances.ranks),
      planned_ranks(std::max(circumstances.planned_ranks, ranks.count())),
      survey(take_survey(settings)),
      clock(choose_clock(settings, survey.plasma_frequency, step_reason)),
      units(settings.space, clock.step),
      layout(settings,
             circumstances.checkpoint != nullptr ? circumstances.checkpoint->one<Index>("plasma.layer") : layer_cells) {
  if (circumstances.checkpoint != nullptr) step_reason = "as in the checkpoint";
  require_in_time(settings.lasers, clock.time(clock.steps));
  require_finite_external(settings, clock);
  const auto objection = [&](const DeviceInfo& device) -> std::string {
    if (device.kind == DeviceKind::opencl) return "the plasma solver does not run on OpenCL; use --device cpu or cuda";
    if (circumstances.planned_ranks > 0) return {};
    return memory_refusal(settings.domain_origin, memory_bytes(device.kind), device, ranks,
                          "use fewer cells or particles");
  };
  const double step_seconds = (3e-9 * cells_in(layout.store.cells) + 1e-8 * survey.most_particles) / ranks.count();
  choice =
      choose_device_together(ranks, circumstances.device, {step_seconds, static_cast<double>(clock.steps), objection});
}

Cell Problem::tile(DeviceKind kind) const {
  const int dimensions = settings.space.dimensions;
  const bool is_cpu = kind == DeviceKind::cpu;
  Cell sizes = dimensions == 2 ? Cell(longest_tile, 16, 1) : Cell(is_cpu ? 16 : 8, 8, is_cpu ? 8 : 4);
  const Cell& cells = layout.store.cells;
  for (int a = 0; a < 3; ++a) sizes[a] = std::min(sizes[a], cells[a]);
  double per_cell = 0;
  for (const Species& species : settings.species) per_cell += static_cast<double>(species.per_cell);
  const double most =
      std::clamp(per_cell * cells_in(settings.space.cells) / 16, many_tile_particles, most_tile_particles);
  const auto fits = [&] {
    return is_cpu || gpu::shared_bytes(patch_sizes(sizes, dimensions, settings.order), settings.is_double ? 8 : 4) <=
                         most_shared_bytes;
  };
  while ((per_cell * cells_in(sizes) > most || !fits()) && std::ranges::max(sizes) > 2) {
    // Rows stay the longest.
    Index& longest = *std::max_element(sizes.rbegin(), sizes.rend());
    longest = divide_up(longest, 2);
  }
  return sizes;
}

double Problem::memory_bytes(DeviceKind kind) const {
  const double overhead = kind == DeviceKind::checked ? checked::bytes_per_element : 0;
  const double real = (settings.is_double ? 8 : 4) + overhead;
  const Cell sizes = tile(kind);
  const Cell& cells = layout.store.cells;
  const double patches = cells_in(patch_sizes(sizes, settings.space.dimensions, settings.order)) / cells_in(sizes);
  // E, B at two times and J; then a spare, and for charge two more, with patches for it and the current.
  double per_cell = 13 + (settings.species.empty() ? 0 : 2 + 4 * patches);
  for (int face = 0; face < 6; ++face) {
    if (layout.walls[face] == 0) continue;
    per_cell += face / 2 == layout.window_axis
                    ? 2
                    : 4 * static_cast<double>(layout.layer) / static_cast<double>(cells[face / 2]);
  }
  // Segments have spare room, and the most of it where plasma comes and goes.
  const double room = kind == DeviceKind::cpu && !settings.window.exists() ? 1.1 : 1.5;
  const double per_particle = room * (int{tiled::number_count} * real + sizeof(Index) + overhead);
  return program_bytes +
         (1.1 * per_cell * real * cells_in(cells) + per_particle * survey.most_particles) / planned_ranks;
}

void save_choices(const Problem& problem, CheckpointWriter& writer) {
  writer.put("time_step", std::array{problem.clock.step});
  writer.put("plasma.layer", std::array{problem.layout.layer});
}

}  // namespace meanfree::plasma
