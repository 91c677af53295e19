#pragma once

#include "meanfree/fluid/physics/outlet_rule.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// The host's part of moving walls, inlets and outlets: their formulas, and the means over whole faces.
///
/// An absorbing outlet takes for sound whatever differs from the recent mean outflow. Each cell's own mean is
/// short, so that wakes and profiles can pass. The mean over all outlets is long, so that the domain's slowest wave
/// leaves too. Changes that the inlets command are no sound, and are taken out first.
///
/// Where an inflow has a choice of outlets, any resistance steers it. Then there is only a very short mean, which
/// takes a tenth of the slowest wave at each reflection.
template <class Real>
class FaceControl {
 public:
  /// It starts prepared for step 0. This and the next four are collective.
  explicit FaceControl(const Problem& problem);

  /// Before a pass over these steps.
  void prepare(Range steps);

  /// At step 0 and at the end of each round, with the mean of each outlet cell.
  void average_outflow(Index step, std::span<const Real> cell_means);

  void save(CheckpointWriter& writer) const;
  void restore(const CheckpointReader& reader);

  /// By push formula, and by outlet.
  const std::vector<FaceValues<Real>>& pushes() const { return pushes_; }
  const std::vector<FaceValues<Real>>& excesses() const { return excesses_; }
  const std::vector<OutletRule<Real>>& rules() const { return rules_; }

  Outflow<Real> outflow(Index step) const { return {commanded_[step - first_step_], joint_wave_}; }

 private:
  const FaceLinks& links_;
  Ranks ranks_;
  bool is_shared_;
  double push_scale_ = 0;
  double outlet_cells_ = 0;
  double outlet_area_ = 0;
  std::vector<FaceValues<Real>> pushes_;
  std::vector<FaceValues<Real>> excesses_;
  std::vector<OutletRule<Real>> rules_;
  Index first_step_ = 0;
  std::vector<Real> commanded_;
  double joint_memory_ = 1;
  double joint_mean_ = 0;
  Real joint_wave_ = 0;
};

}  // namespace meanfree::fluid
