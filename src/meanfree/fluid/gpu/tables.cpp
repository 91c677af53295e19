#include "meanfree/fluid/gpu/tables.hpp"

#include "meanfree/fluid/gpu/state.hpp"

namespace meanfree::fluid::gpu {

Tables::Tables(const Problem& problem, const Segments& all)
    : lane_bits(all.lane_bits()), last_lane(all.last_lane()), segments(all.tabulate()), links(problem, all) {
  Index handed_out = 0;
  const auto hand_out = [&] {
    tasks.push_back(
        {handed_out, Index{1} << segment::list_bit | lane_mask({0, std::ssize(listed_cells) - handed_out})});
    handed_out = std::ssize(listed_cells);
  };
  auto next = links.cells.begin();
  for (Index number = 0; number < all.count(); ++number) {
    auto [address, shape] = segments.records[number];
    const auto end = std::find_if(next, links.cells.end(), [&](const auto& cell) { return cell.segment != number; });
    const bool is_whole = std::any_of(next, end, [](const auto& cell) { return cell.links[0] >= 0; });
    for (Index lane = 0; lane < all.width() && (is_whole || next != end); ++lane) {
      const bool has_links = next != end && next->lane == lane;
      if (!has_links && (!is_whole || (shape >> lane & 1) == 0)) continue;
      listed_cells.push_back({address + lane, odd_ports(shape, lane, last_lane, problem.model.velocities)});
      listed_links.push_back(has_links ? next++->links : ListedLinks{-1, -1});
      shape &= ~(Index{1} << lane);
      if (std::ssize(listed_cells) - handed_out == all.width()) hand_out();
    }
    if (static_cast<std::uint32_t>(shape) != 0) tasks.push_back({address, shape});
  }
  if (handed_out < std::ssize(listed_cells)) hand_out();
}

Index staged_cells(const Grid& grid) { return std::max(std::min<Index>(grid.count(), 1 << 19), grid.cells[0]); }

double state_bytes(const Problem& problem) {
  const Index real = std::max(bytes_of(problem.settings.precision), 4);
  const Index velocities = problem.model.velocities;
  const Segments segments(problem);
  const auto varies = [](const Formula& component) { return (component.uses() & in_space()) != 0; };
  Index bytes = problem.layout.size() * bytes_of(problem.settings.precision);
  bytes += segments.count() * (2 * sizeof(segment::Record) + sizeof(Place) + 1);
  bytes +=
      problem.layout.size() / velocities * real * std::ranges::count_if(problem.settings.acceleration.formula, varies);
  for (const Pattern& pattern : problem.layout.patterns())
    bytes += (pattern.aliases.empty() ? 1 : 4) * 8 * (velocities + 1);

  const Index links = std::ssize(problem.walls.links);
  bytes += links * (8 + 3 * real);
  bytes +=
      std::min(links, problem.map.fluid_cells()) * (sizeof(wall_cell::Record) + sizeof(contact::Record) + real + 4);
  bytes +=
      std::min<Index>(links / Chunks::threads + std::ssize(problem.map.bodies()), 1 << 14) * round_steps * 6 * real;
  Index listed = 2 * links + problem.faces.outlet_cells.size();
  for (const FaceFormula& formula : problem.faces.push_formulas) {
    listed += std::ssize(formula.points);
    bytes += std::ssize(formula.points) *
             (sizeof(face_cell::Record) / 2 + real * (1 + tabulated_steps(problem.faces.push_formulas)));
  }
  bytes += std::min(listed, problem.map.fluid_cells()) * (sizeof(ListedCell) + sizeof(ListedLinks));
  bytes += problem.faces.outlet_links.size() * 8;
  bytes += problem.faces.outlet_cells.size() *
           (sizeof(face_cell::Record) + sizeof(outlet_cell::Record) + real * (2 * velocities + 1 + round_steps));
  return static_cast<double>(bytes + staged_cells(problem.settings.grid) *
                                         (sizeof(piece::Record) + real * (cumulant_count + 4)));
}

}  // namespace meanfree::fluid::gpu
