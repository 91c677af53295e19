#pragma once

#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/compartments.hpp"

namespace meanfree::fluid {

/// Which parts of the fluid reach an outlet.
class Drainage {
 public:
  Drainage(const Settings& settings, const MaterialMap& map) : compartments_(map), drains_(compartments_.count()) {
    for (int face = 0; face < std::ssize(settings.faces); ++face) {
      if (settings.faces[face].kind != FaceKind::outlet) continue;
      has_outlet_ = true;
      for_each_cell(clipped(map.grid().layer_at(face), map.partition().own_cells()), [&](const Cell& cell) {
        if (map.material(cell) == 0) drains_[compartments_.of(cell)] = 1;
      });
    }
    map.partition().ranks().combine(std::span(drains_), std::bit_or<char>());
  }

  const Compartments& compartments() const { return compartments_; }
  bool drains(int compartment) const { return drains_[compartment] != 0; }

  /// Whether a face can move a fluid cell. An inlet cannot fill a closed pocket, such as a pore that lies on it.
  bool is_driven_by(const Face& face, const Cell& cell) const {
    return face.kind != FaceKind::inlet || !has_outlet_ || drains(compartments_.of(cell));
  }

 private:
  Compartments compartments_;
  std::vector<char> drains_;
  bool has_outlet_ = false;
};

}  // namespace meanfree::fluid
