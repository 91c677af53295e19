#pragma once

#include <cstdio>

#include "meanfree/base/stopwatch.hpp"
#include "meanfree/domain/ranks.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree {

/// Shows how far a run is: as a bar on a terminal, and elsewhere as a plain line now and then.
class Progress {
 public:
  /// Shows nothing if `stream` is null. A launcher poses as a terminal even for a log, so ranks get no bar.
  Progress(std::FILE* stream, const Ranks& ranks, const Clock& clock, Index first_step);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(Index step, const Work& work);

 private:
  std::FILE* stream_;
  const Clock& clock_;
  Index first_step_;
  bool on_terminal_;
  Stopwatch stopwatch_;
  double shown_seconds_ = 0;
  double shown_share_ = 0;
};

}  // namespace meanfree
