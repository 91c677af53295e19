#pragma once

#include "meanfree/fluid/problem.hpp"
#include "meanfree/fluid/readings.hpp"

namespace meanfree::fluid {

/// Judges whether a flow has become steady, by how far its rms speed and its mean velocity move within a window.
///
/// A change from step to step would be small in any slow approach. So each window is an eighth as long as the run
/// before it. In an exponential approach, the change within such a window is about as large as all that is left.
class Steadiness {
 public:
  explicit Steadiness(const Problem& problem);

  bool is_wanted() const { return tolerance_ > 0; }
  bool is_reached() const { return state_[change] < tolerance_; }

  /// For steps that follow each other at even intervals.
  void observe(Index step, const Survey& survey);

  void save(CheckpointWriter& writer) const { writer.put("fluid.steadiness", state_); }
  void restore(const CheckpointReader& reader);

 private:
  /// Those of the window are the extremes of four numbers each. `change` is that of the last whole window.
  enum : std::uint8_t { change, window_start, looks, fastest, lowest, highest = lowest + 4, size = highest + 4 };

  double tolerance_ = 0;
  bool is_driven_;
  double cells_;
  std::array<double, size> state_{Box::infinity};
};

}  // namespace meanfree::fluid
