#include "meanfree/fluid/gpu/footprint.hpp"

#include <utility>

#include "meanfree/fluid/gpu/force_field.hpp"
#include "meanfree/fluid/gpu/state.hpp"
#include "meanfree/fluid/gpu/tables.hpp"

namespace meanfree::fluid::gpu {
namespace {

/// A cell or a segment counts once for each body that it touches.
struct WallCounts {
  Index cells = 0;
  Index segments = 0;
};

WallCounts count_at_walls(const Problem& problem, const Segments& segments) {
  WallCounts counts;
  for (const WallLinks::Patch& patch : problem.walls.patches.all()) {
    const Index first_x = problem.layout.run(patch.run).x;
    for (Index i = patch.links.begin, last_x = -1; i < patch.links.end; ++i) {
      const Index x = first_x + problem.walls.links[i].x;
      counts.cells += x != last_x ? 1 : 0;
      counts.segments += x >> segments.lane_bits() != std::exchange(last_x, x) >> segments.lane_bits() ? 1 : 0;
    }
  }
  return counts;
}

}  // namespace

Footprint::Footprint(const Problem& problem, DeviceKind kind) {
  const Index stored = bytes_of(problem.settings.precision);
  const Index real = std::max<Index>(stored, 4);
  const Index velocities = problem.model.velocities;
  const FaceLinks& faces = problem.faces;
  const Segments segments(problem);
  const WallCounts at_walls = count_at_walls(problem, segments);
  const Index links = std::ssize(problem.walls.links);
  const Index outlet_cells = faces.outlet_cells.size();
  Index pushes = 0;
  for (const FaceFormula& formula : faces.push_formulas) pushes += std::ssize(formula.points);
  Index face_cells = outlet_cells;
  for (int face = 0; face < std::ssize(problem.settings.faces); ++face) {
    if (problem.settings.faces[face].moves())
      face_cells += problem.settings.grid.rows() * problem.settings.grid.cells[0] /
                    std::max<Index>(problem.settings.grid.held()[axis_of(face)], 1);
  }
  const Index listed = std::min(at_walls.segments * segments.width() + face_cells, problem.map.fluid_cells());

  // The host builds these before the device gets them.
  Index tables =
      (2 * segments.count() + listed / segments.width()) * sizeof(segment::Record) + segments.count() * sizeof(Place);
  for (const Pattern& pattern : problem.layout.patterns()) {
    tables += (pattern.aliases.empty() ? 1 : 4) * pairs_per_pattern(problem.model.velocities) * sizeof(PortPair);
  }
  tables += listed * (sizeof(ListedCell) + sizeof(ListedLinks)) + links * sizeof(Interpolation);
  tables += at_walls.cells * (sizeof(wall_cell::Record) + sizeof(contact::Record) + sizeof(std::int32_t));
  tables += face_cells * sizeof(face_cell::Record) + faces.outlet_links.size() * sizeof(Index) +
            outlet_cells * sizeof(outlet_cell::Record);
  tables += faces.drives.size() * sizeof(drive::Record);
  tables += real * (pushes * tabulated_steps(faces.push_formulas) +
                    outlet_cells * tabulated_steps(faces.outlets, &FaceLinks::Outlet::excess));
  tables +=
      staged_cells(problem.settings.grid) * (sizeof(piece::Record) + real * (cumulant_count + 4) + stored * velocities);

  const auto varies = [](const Formula& component) { return (component.uses() & in_space()) != 0; };
  const Index fields = std::ranges::count_if(problem.settings.acceleration.formula, varies);
  const Index lanes = segments.count() * segments.width();
  Index state = problem.layout.size() * stored +
                fields * (problem.layout.size() / velocities * real + std::min(lanes, force_threads) * 64);
  state += 8 * at_walls.cells + real * (3 * links + pushes + outlet_cells) + 2 * outlet_cells * velocities * stored;
  const Index load_chunks = std::min<Index>(at_walls.cells / Chunks::most_threads, 8192 + at_walls.cells / 8192) +
                            std::ssize(problem.map.bodies());
  state += load_chunks * round_steps * 6 * real + 32 * problem.drainage.compartments().count();
  // The survey, the hash and the gains each have a chunk for some lanes.
  state += 128 * (std::min<Index>(lanes / Chunks::most_threads, 8192 + lanes / 8192) + 16);

  const double shadow = kind == DeviceKind::checked ? checked::bytes_per_element / static_cast<double>(stored) : 0;
  on_device = static_cast<double>(state) * (1 + shadow) + static_cast<double>(tables) * (shadow > 0 ? 3 : 1);
  // A vector that grows holds its old and its new memory at once.
  on_host = 2 * static_cast<double>(tables) + static_cast<double>((pushes + at_walls.cells) * sizeof(FacePoint));
}

}  // namespace meanfree::fluid::gpu
