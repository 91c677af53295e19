#pragma once

#include <map>
#include <memory>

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

  /// One for each row.
  virtual const std::vector<Survey>& survey() = 0;

  /// Fills `cells` for the cells `x` of a row, with NaN in solids and infinity where the fluid is not a number. The
  /// threads of a `parallel_for` may call it at once.
  virtual void read(Index row, Range x, CellState* cells) const = 0;

  virtual std::uint64_t hash() const = 0;
};

/// Starts at step 0. `problem` must outlive it.
std::unique_ptr<Engine> make_cpu_engine(const Problem& problem);

}  // namespace meanfree::fluid
