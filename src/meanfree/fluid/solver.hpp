#pragma once

#include "meanfree/fluid/averages.hpp"
#include "meanfree/fluid/steadiness.hpp"
#include "meanfree/fluid/tracers/tracers.hpp"
#include "meanfree/run/access.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree::fluid {

/// Incompressible flow by the lattice Boltzmann method.
class FluidSolver final : public Solver {
 public:
  FluidSolver(const Value& root, const Circumstances& circumstances);

  const DeviceChoice& device() const override { return problem_.choice; }
  const Clock& clock() const override { return problem_.model.clock; }
  Index cells() const override { return problem_.settings.grid.count(); }
  Index particles() override { return tracers_.total(); }
  std::vector<Fact> facts() const override { return facts_; }
  std::vector<OutputKind> output_kinds() override;
  ColumnUnits units() const override { return si_units(problem_.settings.grid.dimensions); }
  std::string draw_bodies(bool is_for_report) const override;
  double seconds_per_step(Device& device) const override;

  void start(Device& device) override;
  void save(CheckpointWriter& writer) override;
  void restore(const CheckpointReader& reader, Index step) override;
  Index step() const override { return engine_->step(); }
  Work work() const override { return {static_cast<double>(cells()) * static_cast<double>(step() - first_step_)}; }
  Index batch_steps() const override;
  void advance_to(Index step) override;
  void extend_to(Index step) override;
  std::unique_ptr<Access> access() override;
  void verify() override;
  std::uint64_t state_hash() override { return engine_->hash() + tracers_.hash(); }
  std::optional<bool> is_steady() const override;

  const Problem& problem() const { return problem_; }
  Engine& engine() const { return *engine_; }
  Averages& averages() { return averages_; }

  /// As `Engine::amend`.
  void amend(const Engine::Amend& change);

  /// Asks for the survey of a coming step to be made while its rows are in cache.
  void survey_at(Index step) { survey_step_ = step; }

  /// Asks for the loads of a coming step. They are kept until the next `advance_to` after it.
  void record_loads(Index step) { loads_[step]; }
  const std::vector<Load>& loads(Index step) const { return loads_.at(step); }

 private:
  /// One of the outputs of grid fields, which may show their means.
  OutputKind of_fields(OutputKind (*kind)(const GridFields&));

  Problem problem_;
  bool resumes_;
  Averages averages_;
  Steadiness steadiness_;
  FlowSource present_;
  GridFields fields_;
  Tracers tracers_;
  std::vector<Fact> facts_;
  Device* device_ = nullptr;
  std::unique_ptr<Engine> engine_;
  Engine::Loads loads_;
  Index first_step_ = 0;
  Index survey_step_ = 0;
  bool ends_once_steady_ = true;
};

SolverKind solver_kind();

}  // namespace meanfree::fluid
