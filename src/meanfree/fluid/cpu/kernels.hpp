#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/fluid/initial_state.hpp"

namespace meanfree::fluid {

/// The acceleration of the cells of a run: component a of cell i is at `components[a][i & mask]`. With a mask of 0, one
/// pack of equal values serves all cells.
template <class Real>
struct RunForce {
  std::array<const Real*, 3> components{};
  Index mask = 0;
};

/// The loops over a run for one lattice and collision. `first` is the run's address in the populations. Arrays of
/// `Real` have room for `Layout::overrun` values past the run's length.
template <class Stored>
struct Kernels {
  using Real = ComputedAs<Stored>;

  /// The excess density over the reference one, then the velocity.
  using Moments = std::array<Real*, 4>;

  /// The same, then the stress.
  using Cumulants = std::array<const Real*, cumulant_count>;

  /// Streams and collides.
  void (*update)(Stored* first, const Index* ports, Index length, const Relaxation<Real>& fluid,
                 const RunForce<Real>& force);

  /// From the populations that the last update wrote.
  void (*read)(const Stored* first, const Index* ports, Index length, Real density, const RunForce<Real>& force,
               const Moments& moments);

  /// Writes populations as an update would.
  void (*write)(Stored* first, const Index* ports, Index length, Real density, const Cumulants& cumulants);

  /// For one cell: the momentum along an axis that the last update wrote.
  Real (*momentum)(const Stored* cell, const Index* ports, int axis);

  /// For one cell: the populations of the cell beyond an outlet.
  void (*extend)(const Stored* cell, const Index* ports, Real target, Real drag, int axis, Real* beyond);
};

template <class Stored>
Kernels<Stored> choose_kernels(const Model& model);

}  // namespace meanfree::fluid
