#include "meanfree/fluid/gpu/segments.hpp"

#include <bit>

#include "meanfree/base/error.hpp"

namespace meanfree::fluid::gpu {
namespace {

/// Appends the ports of a run's cells: those within it, and if they differ those of its ends.
void append_ports(std::vector<PortPair>& table, const Pattern& pattern, int velocities) {
  for (int ends = 0; ends < (pattern.aliases.empty() ? 1 : 4); ++ends) {
    std::array<Index, most_velocities + 1> ports{};
    std::ranges::copy(pattern.ports, ports.begin());
    for (const auto [q, padding, home] : pattern.aliases) {
      if ((ends & (velocity(q, 0) > 0 ? 2 : 1)) != 0) ports[q] += home - padding;
    }
    for (int q = 0; q < velocities; q += 2) table.push_back({ports[q], ports[q + 1]});
  }
}

}  // namespace

Segments::Segments(const Problem& problem)
    : problem_(problem),
      lane_bits_(std::min<int>(std::bit_width<std::uint64_t>(problem.settings.grid.cells[0] - 1), 5)),
      first_of_run_(1) {
  for (const Run& run : problem.layout.runs().all()) {
    first_of_run_.push_back(first_of_run_.back() + divide_up(run.cells().end, width()) - (run.x >> lane_bits_));
  }
}

Segments::Tables Segments::tabulate() const {
  const Layout& layout = problem_.layout;
  const Grid& grid = problem_.settings.grid;
  Tables tables{std::vector<segment::Record>(count()), std::vector<Place>(count()), {}};
  append_ports(tables.ports, layout.patterns()[0], problem_.model.velocities);
  std::vector<Index> first_port(layout.patterns().size());

  for (Index number = 0; const Run& run : layout.runs().all()) {
    const Pattern& pattern = layout.patterns()[run.pattern];
    if (first_port[run.pattern] == 0) {
      first_port[run.pattern] = std::ssize(tables.ports);
      if (first_port[run.pattern] >> (63 - segment::ports_shift) != 0) {
        throw RunError(
            "the rows of this case differ in too many ways for a GPU; put its longest side along x, or use --device "
            "cpu");
      }
      append_ports(tables.ports, pattern, problem_.model.velocities);
    }
    for (Index x = round_down(run.x, width()); x < run.cells().end; x += width(), ++number) {
      const Index has_ends = pattern.aliases.empty() ? 0 : 1;
      tables.records[number] = {run.address + x - run.x,
                                first_port[run.pattern] << segment::ports_shift |
                                    (x == 0 ? has_ends : 0) << segment::first_bit |
                                    (x + width() >= grid.cells[0] ? has_ends : 0) << segment::last_bit |
                                    Index{problem_.partition().owns(run.row) ? 1 : 0} << segment::own_bit};
      tables.places[number] = Vec<std::int32_t>(grid.cell_at(x, run.row));
    }
  }
  for (Index row = 0; row < grid.rows(); ++row) {
    for_each_stretch(row, grid.all()[0], [&](Index number, Index, Range lanes, Range) {
      tables.records[number][segment::shape] |= lane_mask(lanes);
    });
  }
  return tables;
}

}  // namespace meanfree::fluid::gpu
