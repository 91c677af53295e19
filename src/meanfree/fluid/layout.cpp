#include "meanfree/fluid/layout.hpp"

#include <map>

namespace meanfree::fluid {
namespace {

/// Runs start at multiples of this many cells, which fill a cache line and the widest pack in float32.
constexpr Index granule = 16;

/// On an H100, rows that start at multiples of 64 cells run a tenth faster than those at multiples of 16.
constexpr Index gpu_alignment = 64;

std::vector<Run> find_runs(const MaterialMap& map) {
  std::vector<Run> runs;
  for (Index row = 0; row < map.grid().rows(); ++row) {
    if (!map.partition().is_live(row)) continue;
    map.for_each_fluid_span(row, [&](Range span) {
      const auto begin = static_cast<std::int32_t>(round_down(span.begin, granule));
      const auto end = static_cast<std::int32_t>(std::min(round_up(span.end, granule), map.grid().cells[0]));
      if (runs.empty() || runs.back().row != row || runs.back().cells().end < begin) {
        runs.push_back({.row = row, .x = begin});
      }
      runs.back().length = end - runs.back().x;
    });
  }
  return runs;
}

/// Aligned rows are faster, but not worth a tenth more memory.
Index choose_alignment(Index row_length, Index padding, Index best) {
  Index alignment = best;
  while (alignment > 1 && 10 * round_up(row_length + 2 * padding, alignment) >= 11 * row_length) alignment /= 2;
  return alignment;
}

}  // namespace

Layout::Layout(const Settings& settings, const MaterialMap& map, int velocities, DeviceKind device)
    : velocities_(velocities), is_padded_(device == DeviceKind::cpu), patterns_(1) {
  const Grid& grid = settings.grid;
  std::vector<Run> runs = find_runs(map);
  const Index padding = is_padded_ ? 1 : 0;
  const Index alignment = choose_alignment(grid.cells[0], padding, is_padded_ ? granule : gpu_alignment);
  const std::vector<Index> origins = place_rows(grid, runs, padding, alignment);
  for (int q = 0; q < velocities; ++q) patterns_[0].ports[q] = opposite(q) * stride_;

  const Streaming streaming(settings);
  std::map<Pattern, std::int32_t> known;
  for (Run& run : runs) {
    run.address = origins[run.row] + run.x;
    const auto [entry, is_new] = known.try_emplace(odd_pattern(run, grid, streaming, origins), patterns_.size());
    if (is_new) patterns_.push_back(entry->first);
    run.pattern = entry->second;
  }
  runs_ = {grid.rows(), std::move(runs)};
}

/// Returns the address that cell 0 of each row has, or would have if the row went that far.
std::vector<Index> Layout::place_rows(const Grid& grid, const std::vector<Run>& runs, Index padding, Index alignment) {
  const Range whole{-padding, grid.cells[0] + padding};
  std::vector<Range> reached(grid.rows(), Range{whole.end, whole.begin});
  for (const Run& run : runs) {
    Range reach{run.x - 1, run.cells().end + 1};
    reach = grid.periodic[0] && (reach.begin < 0 || reach.end > grid.cells[0]) ? whole : reach.clipped(whole);
    for_each_cell({Range{0, 1}, Range{-1, 2}, Range{-1, 2}}, [&](const Cell& offset) {
      const std::optional<Cell> neighbour = grid.wrapped(grid.cell_at(0, run.row) + offset);
      if (!neighbour) return;
      Range& used = reached[grid.row_of(*neighbour)];
      used = {std::min(used.begin, reach.begin), std::max(used.end, reach.end)};
    });
  }

  std::vector<Index> origins(grid.rows());
  Index free = 0;
  for (Index row = 0; row < grid.rows(); ++row) {
    if (reached[row].empty()) continue;
    origins[row] = round_up(free - reached[row].begin, alignment);
    free = origins[row] + reached[row].end;
  }
  // Each array starts a prime number of cache lines further into a cache way, so that they use different sets.
  const Index way = free > (1 << 18) ? 1 << 14 : 1 << 10;
  stride_ = round_up(free + overrun, way) + 19 * std::max<Index>(alignment, 32);
  return origins;
}

Pattern Layout::odd_pattern(const Run& run, const Grid& grid, const Streaming& streaming,
                            const std::vector<Index>& origins) const {
  const auto place = [&](const Landing& landing) {
    return landing.q * stride_ + origins[grid.row_of(landing.cell)] + landing.cell[0] - run.address;
  };
  const Cell first = grid.cell_at(run.x, run.row);
  Pattern pattern;
  for (int q = 0; q < velocities_; ++q) {
    pattern.ports[q] = place(streaming.land(first, q, 1));
    const Index end = velocity(q, 0) > 0 ? run.length - 1 : 0;
    const Pattern::Alias alias{q, pattern.ports[q] + end, place(streaming.land(first + Cell::along(0, end), q))};
    if (alias.padding != alias.home) pattern.aliases.push_back(alias);
  }
  return pattern;
}

Index Layout::run_at(Index row, Index x) const {
  const std::span<const Run> in_row = runs_[row];
  const auto found = std::ranges::upper_bound(in_row, x, {}, [](const Run& run) { return run.cells().end; });
  return &*found - runs_.all().data();
}

std::size_t Layout::bytes() const {
  std::size_t total = runs_.bytes();
  for (const Pattern& pattern : patterns_) total += sizeof pattern + pattern.aliases.size() * sizeof(Pattern::Alias);
  return total;
}

}  // namespace meanfree::fluid
