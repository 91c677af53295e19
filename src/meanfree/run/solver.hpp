#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "meanfree/device/choice.hpp"
#include "meanfree/device/device.hpp"
#include "meanfree/io/checkpoint_file.hpp"
#include "meanfree/run/clock.hpp"
#include "meanfree/run/output.hpp"
#include "meanfree/run/units.hpp"

namespace meanfree {

class Access;

/// Something that the solver chose or found, for `check` and the start of a run.
struct Fact {
  std::string label;
  std::string text;
};

/// What a solver is told beside its case.
struct Circumstances {
  WantedDevice device;
  Ranks ranks;
  const CheckpointReader* checkpoint = nullptr;  ///< The run goes on from this, with the choices that it holds.
  int planned_ranks = 0;  ///< If given, the solver only plans a run on so many, and cannot start.
};

/// What a solver's rate counts.
struct Work {
  double updates = 0;  ///< By all ranks, since `start`.
  const char* items = "cells";
};

/// A method of simulation. Constructing one checks its case in full and chooses a device, but makes no large
/// allocation. That is collective, as are `start` and all calls that change or look at the whole state.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual const DeviceChoice& device() const = 0;
  virtual const Clock& clock() const = 0;
  virtual Index cells() const = 0;
  virtual Index particles() = 0;
  virtual std::vector<Fact> facts() const = 0;
  virtual std::vector<OutputKind> output_kinds() = 0;
  virtual ColumnUnits units() const = 0;

  /// Collective. A PNG picture of the geometry on the first rank, if the solver has any. For a report, only of bodies
  /// in 3D.
  virtual std::string draw_bodies(bool /*is_for_report*/) const { return {}; }

  /// The time that a step will take on the chosen device, from a brief trial.
  virtual double seconds_per_step(Device& device) const = 0;

  /// Allocates the state on the chosen device, which must outlive the solver, and sets it to that of step 0.
  virtual void start(Device& device) = 0;

  /// All that the next steps depend on, in a form that any device and any number of ranks can take up after `start`.
  virtual void save(CheckpointWriter& writer) = 0;
  virtual void restore(const CheckpointReader& reader, Index step) = 0;

  /// The steps taken so far.
  virtual Index step() const = 0;

  /// It is not collective.
  virtual Work work() const = 0;

  /// How many steps to take at once, for speed, when nothing else decides.
  virtual Index batch_steps() const = 0;

  /// Throws a RunError if the state goes wrong on the way, or is wrong at the last step. A run that becomes steady
  /// stops short, and its clock then ends there.
  virtual void advance_to(Index step) = 0;

  /// Moves the clock's end to a later step.
  virtual void extend_to(Index step) = 0;

  /// To the state, once it has started.
  virtual std::unique_ptr<Access> access() = 0;

  /// Throws a RunError if the present state is wrong.
  virtual void verify() = 0;

  virtual std::uint64_t state_hash() = 0;

  /// If the case asks to run until then.
  virtual std::optional<bool> is_steady() const { return {}; }
};

/// What `solver` may name in a case, with the tables that it reads.
struct SolverKind {
  std::string name;
  Words keys;
  std::unique_ptr<Solver> (*make)(const Value& root, const Circumstances& circumstances);
};

}  // namespace meanfree
