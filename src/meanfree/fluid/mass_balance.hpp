#pragma once

#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// Interpolation does not conserve mass, and with no outlet the pressure would drift without bound. So after each
/// round, the walls of such a compartment set about giving back evenly what they have taken from it.
class MassBalance {
 public:
  explicit MassBalance(const Problem& problem) : links_(problem.drainage.compartments().count()) {
    for (const WallLinks::Patch& patch : problem.walls.patches.all()) {
      if (!problem.drainage.drains(patch.compartment)) links_[patch.compartment] += patch.links.size();
    }
  }

  /// What each link of a compartment adds in a step, from the mass that its walls have given it so far.
  template <class Real>
  std::vector<Real> refills(const std::vector<double>& gains) const {
    std::vector<Real> refills(links_.size());
    for (std::size_t i = 0; i < links_.size(); ++i) {
      if (links_[i] > 0) refills[i] = static_cast<Real>(-gains[i] / static_cast<double>(2 * round_steps * links_[i]));
    }
    return refills;
  }

 private:
  std::vector<Index> links_;  ///< Of each closed compartment.
};

}  // namespace meanfree::fluid
