#pragma once

#include "meanfree/sph/outputs/outputs.hpp"

namespace meanfree::sph {

struct Gauged {
  Point velocity;
  double pressure;
  double fill;   ///< The liquid's share of the room that the walls leave: a half on its surface.
  double solid;  ///< The walls' share of all: a half on theirs.
};

/// Collective. On the first rank, the kernel's means at these points. The engine must have shown its state.
std::vector<Gauged> gauge(const Source& source, double time, std::span<const Point> points);

/// Likewise, the height over the lower face of the liquid's highest surface above or below each, or else 0.
std::vector<double> gauge_heights(const Source& source, double time, std::span<const Point> points);

}  // namespace meanfree::sph
