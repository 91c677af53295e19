#pragma once

#include "meanfree/device/device_info.hpp"
#include "meanfree/fluid/streaming.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

/// Cells of a row that are updated together. Short solid stretches are updated too, to no effect.
struct Run {
  Index row = 0;
  Index address = 0;  ///< Of its first cell, in the array of population 0.
  std::int32_t x = 0;
  std::int32_t length = 0;
  std::int32_t pattern = 0;

  Range cells() const { return {x, x + length}; }
};

/// Where the cells of a run find their populations, counted from the run's address.
struct Pattern {
  /// At the ends of a row, a port points past the row, and stands in for a place elsewhere. The CPU copies between the
  /// two, through a cell of padding. A GPU's thread goes straight to the home, so its rows have no padding.
  struct Alias {
    int q;
    Index padding;
    Index home;
    friend auto operator<=>(const Alias&, const Alias&) = default;
  };

  /// The first cell reads what arrives against velocity q at `ports[q]`, and writes there what leaves along q.
  std::array<Index, most_velocities> ports{};
  std::vector<Alias> aliases;

  friend auto operator<=>(const Pattern&, const Pattern&) = default;
};

/// Where the populations of the live rows are stored: one array for each velocity, with each row cut to the part that
/// is used.
///
/// There is one copy, streamed in place (Bailey et al. 2009). In even steps a cell's ports are its own places. In
/// odd steps they are the places where its populations land. In either, each place belongs to one cell.
class Layout {
 public:
  /// The most values that a kernel reads past the end of a run.
  static constexpr Index overrun = 32;

  /// The device decides only the addresses. The runs and their numbers are the same on all.
  Layout(const Settings& settings, const MaterialMap& map, int velocities, DeviceKind device);

  bool serves(DeviceKind device) const { return is_padded_ == (device == DeviceKind::cpu); }

  const RowLists<Run>& runs() const { return runs_; }
  const Run& run(Index number) const { return runs_.all()[number]; }

  bool has_runs(Index row) const { return !runs_.range(row).empty(); }

  /// The number of the run that holds a fluid cell.
  Index run_at(Index row, Index x) const;

  const Pattern& pattern(const Run& run, Index step) const { return patterns_[step % 2 == 0 ? 0 : run.pattern]; }

  const std::vector<Pattern>& patterns() const { return patterns_; }

  /// The number of values to allocate.
  Index size() const { return stride_ * velocities_; }

  /// Of the tables here.
  std::size_t bytes() const;

 private:
  std::vector<Index> place_rows(const Grid& grid, const std::vector<Run>& runs, Index padding, Index alignment);
  Pattern odd_pattern(const Run& run, const Grid& grid, const Streaming& streaming,
                      const std::vector<Index>& origins) const;

  int velocities_;
  bool is_padded_;
  Index stride_ = 0;
  RowLists<Run> runs_;
  std::vector<Pattern> patterns_;
};

}  // namespace meanfree::fluid
