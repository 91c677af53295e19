#pragma once

#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/compartments.hpp"

namespace meanfree::fluid {

/// Whether a cut is on a link from a cell in front of an opening.
bool meets_opening(const Settings& settings, int boundary, const Cut& cut);

/// The own fluid cells at a face, or in front of an opening.
std::vector<Cell> cells_at(const Settings& settings, const MaterialMap& map, int boundary);

/// Which parts of the fluid reach an outlet.
class Drainage {
 public:
  /// Collective. Throws an InputError for an opening that leads nowhere.
  Drainage(const Settings& settings, const MaterialMap& map);

  const Compartments& compartments() const { return compartments_; }
  bool drains(int compartment) const { return drains_[compartment] != 0; }

  /// Whether its walls give back the mass that they take. See `MassBalance`.
  bool is_balanced(int compartment) const { return !drains(compartment) || has_opening_[compartment] != 0; }

  /// Whether a face can move a fluid cell. An inlet cannot fill a closed pocket, such as a pore that lies on it.
  bool is_driven_by(const Face& face, const Cell& cell) const {
    return face.kind != FaceKind::inlet || !has_outlet_ || drains(compartments_.of(cell));
  }

 private:
  Compartments compartments_;
  std::vector<char> drains_;
  std::vector<char> has_opening_;
  bool has_outlet_;
};

}  // namespace meanfree::fluid
