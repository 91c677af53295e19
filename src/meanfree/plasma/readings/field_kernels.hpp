#pragma once

#include "meanfree/plasma/state.hpp"

namespace meanfree::plasma {

/// A quantity that is the mean of two fields, which may be one.
template <class Real>
using Pair = std::array<Field<Real>*, 2>;

/// These three set a result for each own tile, over its cells in the window.
template <class On, class Real>
void sum_squares(On& on, State<Real>& state, const Components<Real>& earlier, const Components<Real>& later,
                 Buffer<double>& results);

template <class On, class Real>
void find_largest(On& on, State<Real>& state, Field<Real>& field, Buffer<double>& results);

/// The largest size of div E less its first value and this charge. It leaves out the nodes on faces, which carry the
/// charge of what has left, and those by the lasers' planes, which carry their antennas'.
template <class On, class Real>
void find_gauss_error(On& on, State<Real>& state, Field<Real>& charge, const Buffer<Antenna>& planes,
                      Buffer<double>& results);

/// Linearly between its own points, for places in cells from the window's corner.
template <class On, class Real>
void interpolate(On& on, const Layout& layout, const Pair<Real>& fields, const Point& stagger,
                 const Buffer<Point>& places, Buffer<double>& results);

/// The cell of the window that such a place belongs to.
MEANFREE_INLINE Cell cell_holding(const Layout& layout, const Point& place) {
  return Cell::from(
      [&](int a) { return std::clamp<Index>(static_cast<Index>(place[a]), 0, layout.space.cells[a] - 1); });
}

}  // namespace meanfree::plasma
