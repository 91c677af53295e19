// The kernels of `Maxwell`. Boxes are of stored cells.
#pragma once

#include "meanfree/grid/field.hpp"
#include "meanfree/plasma/laser.hpp"
#include "meanfree/plasma/layout.hpp"

namespace meanfree::plasma {

template <class Real>
using Components = std::array<Field<Real>*, 3>;

/// The update of E, or of B.
template <class Real>
struct Update {
  bool is_of_b;
  bool is_wide;
  Differences<Real> differences;
  Components<Real> driver;  ///< The other field.
  Components<Real> extra;   ///< The current, or B before.
  Components<Real> result;
};

template <class On, class Real>
void update_field(On& on, const Update<Real>& update, const CellBox& box);

/// A part of an absorbing layer.
template <class Real>
struct LayerPart {
  int axis;
  CellBox box;
  Real depth;         ///< Of the values in the box's first cells. In cells it is exact, however the layer is parted.
  Real slope;         ///< Its change from cell to cell: 1 or -1.
  Real conductivity;  ///< σ dt / ε0 at a depth of 1.
  std::array<Field<Real>*, 2> memories;
};

/// Adds what the layer changes of an update.
template <class On, class Real>
void absorb(On& on, const Update<Real>& update, const LayerPart<Real>& part);

/// A laser's plane, where it meets some cells.
struct AntennaPart : Antenna {
  Layout layout;
  Beam beam;      ///< With its amplitude in the solver's unit.
  double time;    ///< Of the driving field, times c.
  Point periods;  ///< Of the beam's images, or 0.
  CellBox box;
  Cell offset;  ///< To the laboratory's cells.
};

/// Adds what makes the beam start at the plane: there the fields on one side lack it, and those on the other hold it.
template <class On, class Real>
void emit(On& on, const Update<Real>& update, const AntennaPart& part);

/// Sets the held cells behind a wall, which lies on the nodes with this index, to the mirror image of those before it.
template <class On, class Real>
void mirror(On& on, const Components<Real>& field, bool is_b, int axis, Index wall, bool is_upper, Index thickness);

/// One binomial pass over the own cells, which needs the halo. It takes 0 for cells past the store.
template <class On, class Real>
void smooth(On& on, Field<Real>& from, Field<Real>& to);

/// Sets a box of `to` to `a` times itself plus `b` times `other`, or to zero if both factors are.
template <class On, class Real>
void combine(On& on, const CellBox& box, Field<Real>& to, Real a, Field<Real>& other, Real b);

}  // namespace meanfree::plasma
