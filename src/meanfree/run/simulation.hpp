#pragma once

#include "meanfree/run/checkpoints.hpp"
#include "meanfree/run/progress.hpp"
#include "meanfree/run/summary.hpp"

namespace meanfree {

struct RunOptions {
  Path folder;
  bool overwrite = false;      ///< Whether the folder may hold results.
  bool dump_kernels = false;   ///< Whether to write the generated source among the results.
  Profile* profile = nullptr;  ///< Where to add up the time by label, if anywhere.
  Console console;
  std::function<bool()> should_stop;  ///< Once it is true on any rank, the steps end with a checkpoint.
};

/// A checked case: its solver and outputs, and the time loop over them. All but the const calls is collective.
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

  /// It comes before the calls below, and throws an InputError before anything is written.
  void start(RunOptions options);

  /// Takes steps to the case's end, or else so many, which may move that end. Returns false if it has failed or was
  /// told to stop.
  bool advance(std::optional<Index> steps = {});

  /// Writes the last outputs, the summary and the report. A failure is told in the summary. More steps may follow.
  Summary finish();

  /// The columns of `totals`, at the present step.
  std::vector<std::pair<std::string, double>> totals();

  const Solver& solver() const { return *solver_; }
  std::uint64_t state_hash() { return solver_->state_hash(); }

  std::unique_ptr<Access> access();

 private:
  void open();
  void loop(Index last, Progress& progress);
  void watch(const std::function<void()>& work);
  void attempt(const std::function<void()>& work);
  void write_report(const Summary& summary);

  Stopwatch since_made_;
  Ranks ranks_;
  std::string title_;
  std::string case_text_;
  bool is_resuming_;
  std::unique_ptr<CheckpointReader> resumed_;
  Index first_step_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Solver> solver_;
  OutputList outputs_;
  Checkpoints checkpoints_;
  RunOptions options_;
  std::unique_ptr<ResultFolder> folder_;
  std::vector<Fact> first_facts_;
  Profile spent_;  ///< On steps, outputs and checkpoints, with no waits for the device.
  double set_up_seconds_ = 0;
  double loop_seconds_ = 0;
  std::string error_;
  bool has_gone_wrong_ = false;
  bool was_stopped_ = false;
};

}  // namespace meanfree
