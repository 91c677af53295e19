#pragma once

#include "meanfree/fluid/engine.hpp"
#include "meanfree/geometry/disc.hpp"

namespace meanfree::fluid {

/// The flow through a disc or a plane, and the mean pressure on it.
///
/// The flow is what the links that cross it carry. Unlike an integral of interpolated velocities, that is conserved
/// exactly from one section to the next. A section that lies on an inlet, an outlet or an opening lacks some of its
/// links, so it is taken a cell or two into the fluid, and the pressure is extrapolated from there.
class Flux {
 public:
  /// Both are collective. The first throws an InputError if it crosses no fluid.
  Flux(const Problem& problem, const Value& table);
  std::vector<double> measure(Engine& engine) const;

 private:
  /// From a cell in front of the disc, along q.
  struct Crossing {
    std::array<Index, 2> ends;      ///< Among `cells_`.
    std::array<int, 2> velocities;  ///< With which each end sends along the link.
    std::array<double, 2> heights;  ///< Over the disc, in cells.
    double area;
  };

  /// A link that ends on a body past its middle stands for a sliver of fluid. Those from the two sides count half each.
  struct Sliver {
    Index cell;
    int q;
    double share;  ///< Of the difference between what the cell sends against it and along it.
  };

  /// A link that ends on a sliding face has no cell there, but the face drags fluid along.
  struct Drag {
    int face;
    int q;
    Point position;
  };

  /// Finds the links through the disc moved by some cells. Returns how many of them an open boundary takes, in front
  /// and behind.
  Vec<Index, 2> find_links(double shift);
  void weigh_pressures();

  const Problem& problem_;
  Disc disc_;
  std::vector<Cell> cells_;
  std::vector<Crossing> crossings_;
  std::vector<Sliver> slivers_;
  std::vector<Drag> drags_;
  std::vector<double> pressure_weights_;  ///< For each end of each crossing.
  double resting_pressure_ = 0;
};

}  // namespace meanfree::fluid
