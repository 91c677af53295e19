#pragma once

#include "meanfree/base/formula.hpp"
#include "meanfree/fluid/gpu/records.hpp"
#include "meanfree/grid/device_formula.hpp"

namespace meanfree::fluid::gpu {

/// Each has memory for the values within a formula, and computes many cells.
inline constexpr Index force_threads = 1 << 17;

/// A component of the acceleration that varies in space.
template <class Real>
struct ForceField {
  std::string label;
  const Formula& formula;
  const Grid& grid;
  double factor;  ///< To lattice units.
  const Buffer<segment::Record>& segments;
  const Buffer<Place>& places;
  int lane_bits;
  Buffer<Real>& values;  ///< By address,
  Index first;           ///< from here on.
};

/// Returns a function that computes the field for a time.
template <class On, class Real>
std::function<void(double time)> bind_force_field(On& on, const ForceField<Real>& field);

}  // namespace meanfree::fluid::gpu
