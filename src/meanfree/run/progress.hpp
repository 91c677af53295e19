#pragma once

#include "meanfree/base/stopwatch.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree {

/// Where progress is shown.
struct Console {
  std::function<void(const std::string&)> write;  ///< If anywhere.
  int columns = 0;                                ///< Of a terminal or a notebook, or 0 for a log.
};

/// Shows how far a stretch of a run is: as a bar, or in a log as a plain line now and then.
class Progress {
 public:
  /// A launcher poses as a terminal even for a log, so ranks get no bar.
  Progress(Console console, const Ranks& ranks, const Solver& solver);

  /// On the way to this step.
  void show(Index last);

  /// Ends the bar's line.
  void end() const;

 private:
  Console console_;
  const Solver& solver_;
  Index first_step_;
  double first_updates_;
  Stopwatch stopwatch_;
  double shown_seconds_ = 0;
  double shown_share_ = 0;
};

}  // namespace meanfree
