#include "meanfree/fluid/gpu/tables.hpp"

#include "meanfree/fluid/gpu/state.hpp"

namespace meanfree::fluid::gpu {
namespace {

template <class T>
void move_entries(std::vector<T>& table, const std::vector<std::int32_t>& moved_to) {
  std::vector<T> moved(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) moved[moved_to[i]] = table[i];
  table = std::move(moved);
}

}  // namespace

Tables::Tables(const Problem& problem, const Segments& all)
    : lane_bits(all.lane_bits()), segments(all.tabulate()), links(problem, all) {
  const char* split = std::getenv("MF_SPLIT");
  const int mode = split ? std::atoi(split) : 1;
  std::vector<bool> plain;
  for (const linked::Record& record : links.by_segment) plain.push_back(mode != 0 && record == linked::Record{});
  if (mode == 2) {
    for (Index i = 0, j = 0; i < all.count(); i = j) {
      bool p = true;
      for (j = i; j < all.count() && segments.places[j][1] == segments.places[i][1] &&
                  segments.places[j][2] == segments.places[i][2];
           ++j)
        p = p && plain[j];
      for (Index k = i; k < j; ++k) plain[k] = p;
    }
  }
  plain_segments = std::count(plain.begin(), plain.end(), true);
  std::array<Index, 2> next = {plain_segments, 0};
  for (const bool is_plain : plain) moved_to.push_back(static_cast<std::int32_t>(next[is_plain ? 1 : 0]++));
  move_entries(segments.records, moved_to);
  move_entries(segments.places, moved_to);
  move_entries(links.by_segment, moved_to);
}

Index staged_cells(const Grid& grid) { return std::max(std::min<Index>(grid.count(), 1 << 19), grid.cells[0]); }

double state_bytes(const Problem& problem) {
  const Index real = std::max(bytes_of(problem.settings.precision), 4);
  const Index velocities = problem.model.velocities;
  const Segments segments(problem);
  const auto varies = [](const Formula& component) { return (component.uses() & in_space()) != 0; };
  Index bytes = problem.layout.size() * bytes_of(problem.settings.precision);
  bytes += segments.count() * (sizeof(segment::Record) + sizeof(Place) + sizeof(linked::Record) + 1);
  bytes +=
      segments.count() * segments.width() * real * std::ranges::count_if(problem.settings.acceleration.formula, varies);
  for (const Pattern& pattern : problem.layout.patterns())
    bytes += (pattern.aliases.empty() ? 1 : 4) * 8 * (velocities + 1);

  const Index links = std::ssize(problem.walls.links);
  bytes += links * (8 + 3 * real);
  bytes +=
      std::min(links, problem.map.fluid_cells()) * (sizeof(wall_cell::Record) + sizeof(contact::Record) + real + 4);
  bytes +=
      std::min<Index>(links / Chunks::threads + std::ssize(problem.map.bodies()), 1 << 14) * round_steps * 6 * real;
  for (const FaceFormula& formula : problem.faces.push_formulas) {
    bytes += std::ssize(formula.points) *
             (sizeof(push::Record) + sizeof(face_cell::Record) / 2 + real * (formula.varies() ? 1 + round_steps : 2));
  }
  bytes += problem.faces.outlet_links.size() * 8;
  bytes += problem.faces.outlet_cells.size() *
           (sizeof(face_cell::Record) + sizeof(outlet_cell::Record) + real * (2 * velocities + 1 + round_steps));
  return static_cast<double>(bytes + staged_cells(problem.settings.grid) *
                                         (sizeof(piece::Record) + real * (cumulant_count + 4)));
}

}  // namespace meanfree::fluid::gpu
