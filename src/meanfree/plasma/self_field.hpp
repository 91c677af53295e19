#pragma once

#include "meanfree/grid/poisson.hpp"
#include "meanfree/plasma/problem.hpp"

namespace meanfree::plasma {

/// The field of a bunch that has always moved at its mean velocity β c. With A = β φ, its potential obeys
///   Σ (1 - β_a²) ∂_a² φ = -ρ,    E_a = -(1 - β_a²) ∂_a φ,    B = curl A,
/// which is exact for a motion along an axis. On the grid, E obeys Gauss's law to rounding.
class SelfField {
 public:
  struct Charge {
    Cell node;  ///< In the laboratory.
    double density;
  };

  /// Collective, with each rank giving the charges at its own nodes. Throws an InputError for a fast bunch that is
  /// aslant.
  SelfField(const Problem& problem, const Species& species, std::vector<Charge> charges);

  /// Calls `visit(component, values)` for those of E and B in some laboratory cells.
  void evaluate(const CellBox& cells, const std::function<void(int, const std::vector<double>&)>& visit) const;

 private:
  void find_velocity(const Species& species, const std::vector<Charge>& charges);
  void find_even_field();

  const Problem& problem_;
  Point velocity_;
  int line_ = 0;  ///< The axis along which it mostly moves.
  std::array<PoissonAxis, 3> axes_;
  NodeValues charge_;
  std::vector<double> even_field_;  ///< Along that axis, of the mean charge of each plane between periodic faces.
};

}  // namespace meanfree::plasma
