#pragma once

#include "meanfree/fluid/physics/lattice.hpp"
#include "meanfree/fluid/settings.hpp"

namespace meanfree::fluid {

constexpr Cell link_offset(int q) { return {velocity(q, 0), velocity(q, 1), velocity(q, 2)}; }

constexpr int velocity_along(const Cell& offset) {
  int q = 0;
  while (link_offset(q) != offset) ++q;
  return q;
}

/// Where a population is after a step, if no body is in its way.
struct Landing {
  Cell cell;
  int q = 0;
  int face = -1;  ///< The face that sent it straight back, if one did.
};

/// Follows populations through the domain's faces: periodic ones wrap, slip ones mirror, and all others bounce.
class Streaming {
 public:
  explicit Streaming(const Settings& settings) : cells_(settings.grid.cells) {
    std::ranges::transform(settings.faces, kinds_.begin(), &Face::kind);
  }

  /// With `first_axis` 1, rows are taken to have no ends.
  Landing land(const Cell& cell, int q, int first_axis = 0) const {
    Cell way = link_offset(q);
    Landing landing{cell + way, q};
    for (int a = first_axis; a < 3; ++a) {
      if (landing.cell[a] >= 0 && landing.cell[a] < cells_[a]) continue;
      const int face = face_of(a, way[a] > 0);
      if (kinds_[face] == FaceKind::periodic) {
        landing.cell[a] = modulo(landing.cell[a], cells_[a]);
      } else if (kinds_[face] == FaceKind::slip) {
        landing.cell[a] = cell[a];
        way[a] = -way[a];
        landing.q = velocity_along(way);
      } else if (landing.face < 0 || kinds_[face] > kinds_[landing.face]) {
        landing.face = face;
      }
    }
    return landing.face < 0 ? landing : Landing{cell, opposite(q), landing.face};
  }

 private:
  Cell cells_;
  std::array<FaceKind, 6> kinds_{};
};

}  // namespace meanfree::fluid
