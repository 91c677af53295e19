#pragma once

#include "meanfree/base/stopwatch.hpp"
#include "meanfree/run/output_list.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree {

inline constexpr const char* finished_case_file = ".meanfree-case";
inline constexpr const char* checkpoint_draft = "checkpoint.h5.new";

/// When a run writes its checkpoint, and what goes into it.
class Checkpoints {
 public:
  /// Reads `[checkpoint]`.
  Checkpoints(const Value& root, const Ranks& ranks);

  /// Collective. The checkpoint in a folder, if it has one. Throws an InputError if that is damaged, or of other
  /// physics, or if there is none and a run with other physics has finished there.
  static std::unique_ptr<CheckpointReader> find(const Value& root, const Ranks& ranks, const Path& folder);
  static Index step_of(const CheckpointReader& checkpoint) { return checkpoint.one<Index>("step"); }

  /// The first step after this one that `every` asks for, or `latest`.
  Index next_after(Index step, Index latest) const {
    return every_ > 0 ? std::min(round_up(step + 1, every_), latest) : latest;
  }

  /// By this rank's clock.
  bool is_due(Index step) const { return (every_ > 0 && step % every_ == 0) || since_last_.seconds() >= 60 * minutes_; }

  /// Collective. At the last step: a checkpoint if the case asks for one, or if the folder has an older one, from which
  /// the run could be rewound by mistake. Otherwise a record of the physics, with which `find` guards the results.
  void finish(ResultFolder& folder, Solver& solver, const OutputList& outputs, Index first_step);

  /// For a state that a script may have changed within its step.
  void forget_last() { written_ = std::min<Index>(written_, 0); }

  /// Collective. The caller has verified the state.
  void write(ResultFolder& folder, Solver& solver, const OutputList& outputs);

 private:
  bool has_table_ = false;
  Index every_ = 0;
  double minutes_ = 15;
  std::string physics_;
  Stopwatch since_last_;
  Index written_ = -1;
};

}  // namespace meanfree
