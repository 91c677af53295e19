#pragma once

#include <atomic>
#include <cstdio>

#include "meanfree/run/checkpoints.hpp"
#include "meanfree/run/summary.hpp"

namespace meanfree {

struct RunOptions {
  Path folder;
  bool overwrite = false;          ///< Whether the folder may hold results.
  bool dump_kernels = false;       ///< Whether to write the generated source among the results.
  Profile* profile = nullptr;      ///< Where to add up the time by label, if anywhere.
  std::function<void()> on_start;  ///< Called when no InputError can come any more.
  std::FILE* progress = nullptr;   ///< Where to show progress, if anywhere.
  const std::atomic<bool>* stop =
      nullptr;  ///< Once true on any rank, the run writes a checkpoint and its outputs, and ends.
};

/// A checked case: its solver and outputs, and the time loop over them. All but `facts` is collective.
class Simulation {
 public:
  /// Throws an InputError for whatever is wrong with the case. With `resume_in`, it goes on from the checkpoint in that
  /// folder, if there is one.
  Simulation(const Case& settings, const std::vector<SolverKind>& solvers, const Circumstances& circumstances,
             const std::optional<Path>& resume_in = {});

  /// What was chosen for the case, and why.
  std::vector<Fact> facts() const;

  /// Whether the run may end before its last step, once it is steady.
  bool may_settle() const { return solver_->is_steady().has_value(); }

  /// Of the whole run without its outputs, from a brief trial.
  double estimate_seconds();

  /// Throws an InputError before anything is written. A later failure is told in the summary.
  Summary run(const RunOptions& options);

 private:
  void start(ResultFolder& folder, const RunOptions& options);
  void loop(ResultFolder& folder, const RunOptions& options);
  void watch(const std::function<void()>& work);

  Ranks ranks_;
  bool is_resuming_;
  std::unique_ptr<CheckpointReader> resumed_;
  Index first_step_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Solver> solver_;
  OutputList outputs_;
  Checkpoints checkpoints_;
  bool has_gone_wrong_ = false;
};

}  // namespace meanfree
