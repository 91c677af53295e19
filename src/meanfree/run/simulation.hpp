#pragma once

#include <atomic>

#include "meanfree/run/solver.hpp"
#include "meanfree/run/summary.hpp"

namespace meanfree {

struct RunOptions {
  Path folder;
  bool overwrite = false;
  bool dump_kernels = false;                ///< Whether to write the generated source among the results.
  Profile* profile = nullptr;               ///< Where to add up the time by label, if anywhere.
  std::function<void()> on_start;           ///< Called when no InputError can come any more.
  std::FILE* progress = nullptr;            ///< Where to show progress, if anywhere.
  const std::atomic<bool>* stop = nullptr;  ///< Once true, the run writes its outputs and ends.
};

/// A checked case: its solver and outputs, and the time loop over them.
class Simulation {
 public:
  /// Throws an InputError for whatever is wrong with the case.
  Simulation(const Case& settings, const std::vector<SolverKind>& solvers, const WantedDevice& wanted);

  /// What was chosen for the case, and why.
  std::vector<Fact> facts() const;

  /// Of the whole run without its outputs, from a brief trial.
  double estimate_seconds();

  /// Throws an InputError before anything is written. A later failure is told in the summary.
  Summary run(const RunOptions& options);

 private:
  struct ScheduledOutput {
    std::string name;
    Schedule schedule;
    std::unique_ptr<Output> output;
    Index written = -1;
  };

  void add_output(const Value& table, const std::vector<OutputKind>& kinds);
  void start(ResultFolder& folder, const RunOptions& options);
  void loop(ResultFolder& folder, const RunOptions& options);
  Index plan_pause();
  void write(ScheduledOutput& entry, ResultFolder& folder, Index step) const;
  void write_due(ResultFolder& folder, Index through);

  std::unique_ptr<Device> device_;
  std::unique_ptr<Solver> solver_;
  std::vector<ScheduledOutput> outputs_;
};

}  // namespace meanfree
