#pragma once

#include "meanfree/fluid/gpu/records.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid::gpu {

/// Cuts the runs into segments, which are numbered in the order of their cells.
class Segments {
 public:
  explicit Segments(const Problem& problem);

  /// Rows of few cells have fewer than 32 lanes, so that few threads idle.
  int lane_bits() const { return lane_bits_; }
  Index width() const { return Index{1} << lane_bits_; }
  Index last_lane() const { return (problem_.settings.grid.cells[0] - 1) % width(); }
  Index count() const { return first_of_run_.back(); }

  /// For a cell x of the grid that lies in this run.
  Index number(Index run, Index x) const {
    return first_of_run_[run] + (x >> lane_bits_) - (problem_.layout.run(run).x >> lane_bits_);
  }

  /// Calls `visit(number, x of lane 0, lanes, stretch)` for the fluid among the cells `x` of a row. A segment comes
  /// once for each stretch of fluid in it.
  template <class Visit>
  void for_each_stretch(Index row, Range x, const Visit& visit) const {
    if (!problem_.layout.has_runs(row)) return;
    problem_.map.for_each_fluid_span(row, [&](Range span) {
      const Range part = span.clipped(x);
      if (part.empty()) return;
      const Index run = problem_.layout.run_at(row, part.begin);
      for (Index first = round_down(part.begin, width()); first < part.end; first += width()) {
        visit(number(run, first), first, Range{part.begin - first, part.end - first}.clipped({0, width()}), part);
      }
    });
  }

  struct Tables {
    std::vector<segment::Record> records;
    std::vector<Place> places;
    std::vector<PortPair> ports;
  };

  Tables tabulate() const;

 private:
  const Problem& problem_;
  int lane_bits_;
  std::vector<Index> first_of_run_;
};

constexpr Index lane_mask(Range lanes) { return (Index{1} << lanes.end) - (Index{1} << lanes.begin); }

}  // namespace meanfree::fluid::gpu
