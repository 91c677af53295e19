#pragma once

#include <optional>

#include "meanfree/run/case.hpp"

namespace meanfree {

/// The steps of a run. Where they adapt, the solver keeps this up to date and takes one at a time. `step` is then the
/// last one's length, and `steps` a forecast, which is right once it is reached.
struct Clock {
  struct Reading {
    Index step = 0;
    double time = 0;
    double time_before = 0;  ///< Of the step before.
  };

  Index steps = 0;
  double step = 1;
  std::optional<Reading> now;  ///< If the steps adapt.
  const char* unit = "s";

  double time(Index n) const {
    return now ? now->time + static_cast<double>(n - now->step) * step : static_cast<double>(n) * step;
  }

  /// "t = 1.5 s"
  std::string label(Index n, int digits = 6) const;
};

/// The `[time]` table.
struct TimeSettings {
  std::optional<double> end;
  std::optional<Index> steps;
  std::optional<double> step;
  std::optional<double> until_steady;
  std::string place;

  /// `may_settle` allows `until_steady`.
  explicit TimeSettings(const Value& table, bool may_settle = false);

  /// The clock with the given step or else with `longest_step`, shortened to land on the end.
  Clock clock(double longest_step) const;
};

/// The steps at which an output is written wherever the run ends: 0, and those that `every` and `interval` add.
class Schedule {
 public:
  /// The clock must outlive it.
  Schedule(const Value& output, const Clock& clock);

  /// The first such step after `step`. It lies past the clock's last if none is left.
  Index next_after(Index step) const;

 private:
  const Clock* clock_;
  Index every_ = 0;
  double interval_ = 0;
};

}  // namespace meanfree
