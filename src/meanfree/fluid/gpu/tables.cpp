#include "meanfree/fluid/gpu/tables.hpp"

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

Index staged_cells(const Grid& grid) {
  return std::max(std::min<Index>(grid.rows() * grid.cells[0], 1 << 19), grid.cells[0]);
}

}  // namespace meanfree::fluid::gpu
