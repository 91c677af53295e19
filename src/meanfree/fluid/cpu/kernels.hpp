#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/fluid/initial_state.hpp"
#include "meanfree/fluid/physics/outlet_rule.hpp"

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

  using Moments = Observed<Real*>;
  using Cumulants = std::array<const Real*, cumulant_count>;

  /// Streams and collides.
  void (*update)(Stored* first, const Index* ports, Index length, const Relaxation<Real>& fluid,
                 const RunForce<Real>& force);

  /// From the populations that the last update wrote.
  void (*read)(const Stored* first, const Index* ports, Index length, Real density, const RunForce<Real>& force,
               const Moments& moments);

  /// Writes populations as an update would.
  void (*write)(Stored* first, const Index* ports, Index length, Real density, const Cumulants& cumulants);

  /// For one cell: the populations of the cell beyond an outlet.
  void (*extend)(const Stored* cell, const Index* ports, Real density, Real excess, Real& mean, bool starts,
                 const OutletRule<Real>& outlet, const Outflow<Real>& all, Real* beyond);

  /// The sum of the cells' hashes. `number` is the first one's in the grid.
  std::uint64_t (*hash)(const Stored* first, const Index* ports, Index length, Index number);
};

template <class Stored>
Kernels<Stored> choose_kernels(const Model& model);

}  // namespace meanfree::fluid
