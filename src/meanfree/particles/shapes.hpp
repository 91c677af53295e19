#pragma once

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/real.hpp"

namespace meanfree {

/// A particle's shares of the `Order + 1` cells around it along one axis: the B-spline of that order. Order 1 is
/// cloud-in-cell, and 2 the triangular cloud (Hockney and Eastwood 1988).
///
/// `d` is its distance in cells past the first of these, less (Order - 1) / 2, and so lies between 0 and 1.
template <int Order, class Real>
MEANFREE_INLINE std::array<Real, Order + 1> shape_weights(Real d) {
  static_assert(Order >= 0 && Order <= 3);
  [[maybe_unused]] const Real e = Real(1) - d;
  if constexpr (Order == 0) {
    return {Real(1)};
  } else if constexpr (Order == 1) {
    return {e, d};
  } else if constexpr (Order == 2) {
    return {Real(0.5) * e * e, fma(d, e, Real(0.5)), Real(0.5) * d * d};
  } else {
    const auto inner = [](Real s) { return fma(s * s, fma(Real(0.5), s, Real(-1)), Real(2. / 3)); };
    return {Real(1. / 6) * e * e * e, inner(d), inner(e), Real(1. / 6) * d * d * d};
  }
}

/// Calls `visit(cell, weight)` for the cells of a particle, in coordinates where cell centres are whole numbers.
template <int Order, int Dimensions, class Real, class Visit>
MEANFREE_INLINE void for_each_share(const Point& index, const Visit& visit) {
  Cell first;
  std::array<std::array<Real, Order + 1>, 3> weights = {{{1}, {1}, {1}}};
  for (int a = 0; a < Dimensions; ++a) {
    const double start = index[a] - 0.5 * (Order - 1);
    first[a] = static_cast<Index>(std::floor(start));
    weights[a] = shape_weights<Order>(static_cast<Real>(start - std::floor(start)));
  }
  for (int z = 0; z <= (Dimensions > 2 ? Order : 0); ++z) {
    for (int y = 0; y <= (Dimensions > 1 ? Order : 0); ++y) {
      for (int x = 0; x <= Order; ++x) visit(first + Cell{x, y, z}, weights[0][x] * (weights[1][y] * weights[2][z]));
    }
  }
}

}  // namespace meanfree
