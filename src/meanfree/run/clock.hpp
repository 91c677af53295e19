#pragma once

#include <optional>

#include "meanfree/run/case.hpp"

namespace meanfree {

/// The steps of a run.
struct Clock {
  Index steps = 0;
  double step = 1;

  double time(Index n) const { return static_cast<double>(n) * step; }
};

/// The `[time]` table.
struct TimeSettings {
  std::optional<double> end;
  std::optional<Index> steps;
  std::optional<double> step;
  std::string place;

  explicit TimeSettings(const Value& table);

  /// The clock with the given step or else with `longest_step`, shortened to land on the end.
  Clock clock(double longest_step) const;
};

/// The steps at which an output is written wherever the run ends: 0, and those that `every` and `interval` add.
class Schedule {
 public:
  Schedule(const Value& output, const Clock& clock);

  /// The first such step after `step`. It lies past the clock's last if none is left.
  Index next_after(Index step) const;

 private:
  Clock clock_;
  Index every_ = 0;
  double steps_per_interval_ = 0;
};

}  // namespace meanfree
