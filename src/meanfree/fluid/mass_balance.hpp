#pragma once

#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// Interpolation does not conserve mass, and with no outlet the pressure would drift without bound. So after each
/// round, the walls of such a compartment set about giving back evenly what they have taken from it. So do
/// those of one with openings, where the walls are long and the inflow is to equal the outflow.
///
/// Gains are in fixed point, so that it does not matter which rank adds which, or when. Sums may wrap on the way.
class MassBalance {
 public:
  /// Collective, as are the last three calls.
  explicit MassBalance(const Problem& problem);

  /// Whether any rank has walls in a closed compartment.
  bool is_needed() const { return scale_ > 0; }

  /// From mass at a reference density of 1 to fixed point.
  double scale() const { return scale_; }

  /// What this rank's own cells have got from their walls.
  void add(Index compartment, std::uint64_t gain) { own_[compartment] += gain; }

  /// What each link of a compartment adds in a step of this round.
  template <class Real>
  std::vector<Real> refills() const {
    std::vector<Real> refills(links_.size());
    for (std::size_t i = 0; i < links_.size(); ++i) {
      const auto gain = static_cast<double>(static_cast<Index>(settled_[i]));
      if (links_[i] > 0)
        refills[i] = static_cast<Real>(-gain / scale_ / static_cast<double>(2 * round_steps * links_[i]));
    }
    return refills;
  }

  void end_round();
  void save(CheckpointWriter& writer) const;
  void restore(const CheckpointReader& reader);

 private:
  Ranks ranks_;
  std::vector<Index> links_;  ///< Of each closed compartment.
  double scale_ = 0;
  std::vector<std::uint64_t> settled_;  ///< On all ranks, in all rounds that have ended.
  std::vector<std::uint64_t> own_;
};

}  // namespace meanfree::fluid
