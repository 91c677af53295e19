#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/plasma/maxwell_kernels.hpp"

namespace meanfree::plasma {

/// From the cells of a box to their places among a field's held ones. An ignored axis has no stride, so that
/// differences along it vanish.
struct Places {
  Places(const FieldBase& field, const CellBox& box)
      : first(place_in(field.held_cells(), corner_of(box))),
        strides(1, field.held_cells()[0].size(), field.held_cells()[0].size() * field.held_cells()[1].size()) {
    if (field.domain().space().dimensions == 2) strides[2] = 0;
  }

  MEANFREE_INLINE Index operator()(Index x, Index y, Index z) const {
    return first + x + y * strides[1] + z * strides[2];
  }
  MEANFREE_INLINE Index step(const Cell& offset) const {
    return offset[0] + offset[1] * strides[1] + offset[2] * strides[2];
  }

  Index first;
  Cell strides;
};

/// From the component `first` on, in a circle.
template <class On, class T, class Real>
std::array<View<On, T>, 3> views_of(const Components<Real>& field, int first = 0) {
  return {field[first]->numbers(), field[(first + 1) % 3]->numbers(), field[(first + 2) % 3]->numbers()};
}

/// Calls `visit(is_of_b, is_wide)` with constants.
template <class Real, class Visit>
void with_scheme(const Update<Real>& update, const Visit& visit) {
  if (!update.is_of_b) return visit(std::false_type{}, std::false_type{});
  update.is_wide ? visit(std::true_type{}, std::true_type{}) : visit(std::true_type{}, std::false_type{});
}

}  // namespace meanfree::plasma
