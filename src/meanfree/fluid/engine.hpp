#pragma once

#include <map>
#include <memory>

#include "meanfree/base/half.hpp"
#include "meanfree/device/device.hpp"
#include "meanfree/fluid/mass_balance.hpp"
#include "meanfree/fluid/physics/observables.hpp"
#include "meanfree/fluid/problem.hpp"
#include "meanfree/fluid/readings.hpp"
#include "meanfree/io/checkpoint_parts.hpp"

namespace meanfree::fluid {

/// Holds a rank's share of a fluid on a device, and advances it. What it computes depends on the problem and the step
/// alone: neither ranks nor threads nor the way in which steps are grouped changes a bit. All but `step` and `read` is
/// collective.
///
/// This class is what all devices share. A rank also advances its halo, of which each step spoils the outermost layer
/// that was still right. So a halo k cells deep is fetched once in k steps.
class Engine {
 public:
  /// The loads on each body, by step.
  using Loads = std::map<Index, std::vector<Load>>;

  virtual ~Engine() = default;

  Index step() const { return step_; }

  /// Advances within a round, or to its end. Fills the entries that `loads` has for those steps. If `then_survey`,
  /// the survey is made on the way, at less cost.
  void advance_to(Index step, Loads& loads, bool then_survey);

  /// The loads from plain bounce-back of the present state, which has just been started or restored.
  std::vector<Load> plain_loads() { return total(own_plain_loads()); }

  /// Over the whole domain.
  Survey survey();

  /// The same on any device that holds the same bits.
  std::uint64_t hash() { return problem_.ranks().sum(own_hash()); }

  /// Lets `read` take cells up to this far into the halo.
  void reach(Index depth);

  /// Leaves the entries of solid cells as they are. A call can be slow to start, so ask for much at once.
  virtual void read(std::span<const RowRequest> requests) = 0;

  /// What the last collision left in some fluid cells, one cell after another. It is not collective.
  virtual std::vector<double> populations_of(std::span<const Cell> cells) = 0;

  /// Calls `change(row, record)` for each own row, from any thread, with its states and the record of its populations.
  using Amend = std::function<void(const RowRequest& row, std::byte* record)>;
  void amend(const Amend& change);

  void save(CheckpointWriter& writer);
  void restore(const CheckpointReader& reader, Index step);

 protected:
  Engine(const Problem& problem, Index piece_bytes);

  /// Takes the steps after `step()`, and adds the own cells' loads to the entries for them. Rows deeper in the halo
  /// than `sound_depth`, less 1 for each step, need not be advanced.
  using OwnLoads = std::map<Index, std::vector<LoadSum>>;
  virtual void advance(Range steps, Index sound_depth, OwnLoads& loads, bool then_survey) = 0;

  virtual std::vector<LoadSum> own_plain_loads() = 0;
  virtual SurveySum own_survey() = 0;
  virtual std::uint64_t own_hash() = 0;

  /// What the last collision left in the fluid cells of some rows, whatever the step's parity: for each stretch of
  /// fluid and each velocity, the stretch's values as they are stored.
  virtual void read_populations(std::span<const Index> rows, std::byte* to) = 0;
  virtual void write_populations(std::span<const Index> rows, const std::byte* from) = 0;

  /// The numbers of all `FaceLinks::states`. Writing them must follow `write_populations`.
  virtual std::vector<double> read_face_states() = 0;
  virtual void write_face_states(std::span<const double> states) = 0;

  /// What the outlets share. Before it saves, an engine hands all gains to the balance. It restores after the balance
  /// has.
  virtual void save_controls(CheckpointWriter& writer) = 0;
  virtual void restore_controls(const CheckpointReader& reader) = 0;

  const Problem& problem_;
  MassBalance balance_;

 private:
  std::vector<Load> total(std::vector<LoadSum> own) const;
  Range face_states_of(Index row) const {
    return face_starts_.empty() ? Range{} : Range{face_starts_[row], face_starts_[row + 1]};
  }
  RowExchange::Packer face_packer(std::vector<double>& states, bool packs) const;
  RowRecords face_records() const;
  void fetch_halo();

  Index step_ = 0;
  Index sound_depth_;
  std::vector<Index> face_starts_;
  RowExchange population_exchange_;
  RowExchange face_exchange_;
  Survey survey_;
  Index surveyed_step_ = -1;
};

/// Each starts at step 0. The device is the one that the problem has chosen, and both must outlive the engine.
std::unique_ptr<Engine> make_cpu_engine(const Problem& problem, Device& device);
std::unique_ptr<Engine> make_gpu_engine(const Problem& problem, Device& device);

inline std::unique_ptr<Engine> make_engine(const Problem& problem, Device& device) {
  std::unique_ptr<Engine> engine;
  const auto make = device.info().kind == DeviceKind::cpu ? make_cpu_engine : make_gpu_engine;
  device.labelled("start", [&] { engine = make(problem, device); });
  return engine;
}

/// Returns `new Kind<Stored>(problem, device)` for the problem's precision.
template <template <class> class Kind>
std::unique_ptr<Engine> make_in_precision(const Problem& problem, Device& device) {
  if (problem.settings.precision == Precision::float16) return std::make_unique<Kind<Half>>(problem, device);
  if (problem.settings.precision == Precision::float64) return std::make_unique<Kind<double>>(problem, device);
  return std::make_unique<Kind<float>>(problem, device);
}

}  // namespace meanfree::fluid
