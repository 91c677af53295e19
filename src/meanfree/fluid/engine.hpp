#pragma once

#include <map>
#include <memory>

#include "meanfree/base/half.hpp"
#include "meanfree/device/device.hpp"
#include "meanfree/fluid/physics/observables.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// The momentum that a body takes from the fluid in a step, and its moment about cell (0, 0, 0). Lattice units.
struct Load {
  Point force;
  Point moment;
};

/// Sums over fluid cells, in lattice units at a reference density of 1.
struct Survey {
  double excess = 0;
  Point velocity;
  double speed_squared = 0;
  double largest_speed_squared = 0;

  template <class Real>
  static Survey of(const SurveySums<Real>& sums) {
    return {sums[0], {sums[1], sums[2], sums[3]}, sums[4], sums[5]};
  }

  void include(const Survey& other) {
    *this = {excess + other.excess, velocity + other.velocity, speed_squared + other.speed_squared,
             std::max(largest_speed_squared, other.largest_speed_squared)};
  }

  bool is_finite() const { return std::isfinite(excess + speed_squared); }
  bool is_sound() const { return is_finite() && std::sqrt(largest_speed_squared) <= mach_limit * sound_speed; }
};

/// The state of one cell, in lattice units.
struct CellState {
  double excess;
  Point velocity;

  /// NaN stands for a solid, so fluid that is not a number becomes infinity.
  template <class Real>
  static CellState of(const Observed<Real>& state) {
    if (std::isnan(state[0])) return {Box::infinity, Point::all(Box::infinity)};
    return {state[0], {state[1], state[2], state[3]}};
  }
};

/// Cells of a row, and where their states are wanted.
struct RowRequest {
  Index row;
  Range x;
  CellState* states;
};

/// Holds a fluid's state on a device, and advances it. What it computes depends on the problem and the step alone:
/// neither the threads nor the way in which steps are grouped changes a bit.
class Engine {
 public:
  /// The loads on each body, by step.
  using Loads = std::map<Index, std::vector<Load>>;

  virtual ~Engine() = default;

  virtual Index step() const = 0;

  /// Advances within a round, or to its end. Fills the entries that `loads` has for those steps. If `then_survey`,
  /// the survey is made on the way, at less cost.
  virtual void advance_to(Index step, Loads& loads, bool then_survey) = 0;

  /// The loads at step 0, from plain bounce-back of the initial state.
  virtual std::vector<Load> initial_loads() const = 0;

  /// Over the whole domain.
  virtual Survey survey() = 0;

  /// Leaves the entries of solid cells as they are. A call can be slow to start, so ask for much at once.
  virtual void read(std::span<const RowRequest> requests) = 0;

  /// The same on any device that holds the same bits.
  virtual std::uint64_t hash() = 0;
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
