#pragma once

#include "meanfree/md/potential.hpp"
#include "meanfree/pairs/spline.hpp"

namespace meanfree::md {

/// The potentials as the laws of `physics/laws.hpp` read them.
struct ForceField {
  enum class Form : std::uint8_t { lennard_jones, splines, embedded };

  ForceField(const System& system, const Potentials& potentials, bool is_double);

  Form form = Form::splines;
  Index types;
  std::vector<double> numbers;  ///< A table of each `PairNumber`, by the pair of types.
  pairs::SplineForm spline{};
  std::vector<double> forces;
  std::vector<double> energies;
  EamTables eam;
  double error = 0;  ///< Of the splines, relative to the potentials.
};

}  // namespace meanfree::md
