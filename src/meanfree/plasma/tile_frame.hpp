#pragma once

#include "meanfree/domain/tiling.hpp"
#include "meanfree/particles/tiled/particle.hpp"
#include "meanfree/plasma/layout.hpp"
#include "meanfree/plasma/physics/coupling.hpp"

namespace meanfree::plasma {

/// What a tile's particles need to know of the domain, in cells from the tile's corner. `Value` may be a pack.
///
/// A particle whose centre has crossed a face counts as lost. It coasts on, with its current, until its shape is out.
template <class Value>
struct TileFrame {
  MEANFREE_KERNEL TileFrame(const Layout& layout, const Tiling& tiling, Index slot)
      : cells(tiling.cells_of(tiling.tile_in(slot))), corner(layout.laboratory(corner_of(cells))) {
    const CellBox window = layout.window();
    const CellBox kept = layout.beyond(layout.skins);
    unroll<0, 3>([&](auto a) {
      const bool is_open = a < layout.space.dimensions && !layout.space.periodic[a];
      const Index size = cells[a].size();
      const auto local = [&](Index cell, Index far, double offset) {
        return Value(static_cast<double>(is_open ? std::clamp<Index>(cell - corner[a], -4, size + 4) : far) + offset);
      };
      lower[a] = local(window[a].begin, -4, node_offset(layout.order));
      upper[a] = local(window[a].end, size + 4, node_offset(layout.order));
      first_kept[a] = local(kept[a].begin, -4, 0);
      last_kept[a] = local(kept[a].end - 1, size + 4, 0);
      last[a] = Value(static_cast<double>(size - 1));
      has_face = has_face || (is_open && (corner[a] <= window[a].begin || corner[a] + size >= window[a].end));
    });
  }

  template <int Dimensions>
  MEANFREE_INLINE static auto is_outside(const Triple<Value>& at, const Triple<Value>& lowest,
                                         const Triple<Value>& highest) {
    auto outside = at[0] < lowest[0] || at[0] > highest[0];
    unroll<1, Dimensions>([&](auto a) { outside = outside || at[a] < lowest[a] || at[a] > highest[a]; });
    return outside;
  }

  template <int Dimensions = 3>
  MEANFREE_INLINE auto is_lost(const Triple<Value>& cell, const Triple<Value>& offset) const {
    return is_outside<Dimensions>(added(cell, offset), lower, upper);
  }

  /// The momentum after these fields, times `factor`, have acted. That is half the charge-to-mass ratio for a step.
  template <int Dimensions>
  MEANFREE_INLINE Triple<Value> kicked(Pusher pusher, const Triple<Value>& cell, const Triple<Value>& offset,
                                       const Triple<Value>& u, const std::array<Value, field_components>& felt,
                                       Value factor) const {
    if (has_face) factor = select(is_lost<Dimensions>(cell, offset), Value(0), factor);
    return push(pusher, u, scaled(factor, {felt[0], felt[1], felt[2]}), scaled(factor, {felt[3], felt[4], felt[5]}));
  }

  /// Sets the place at the end of a path from `cell`, and returns whether the particle leaves the tile.
  template <int Dimensions>
  MEANFREE_INLINE auto arrive(Triple<Value> cell, const Path<Value>& path, Value& code, Triple<Value>& offset) const {
    unroll<0, Dimensions>([&](auto a) {
      const Value step = cell_step(path.to[a]);
      cell[a] = cell[a] + step;
      offset[a] = path.to[a] - step;
    });
    code = tiled::encode_cell(cell);
    auto leaves = is_outside<Dimensions>(cell, {Value(0), Value(0), Value(0)}, last);
    if (has_face) {
      const auto is_dropped = is_outside<Dimensions>(cell, first_kept, last_kept);
      code = select(is_dropped, Value(tiled::dropped), code);
      leaves = leaves || is_dropped;
    }
    return leaves;
  }

  /// In metres, in the laboratory.
  MEANFREE_INLINE Point position(const Layout& layout, const Triple<Value>& cell, const Triple<Value>& offset) const {
    return layout.position(Point::from([&](int a) {
      const double nodes = static_cast<double>(corner[a]) + cell[a] + (offset[a] - node_offset(layout.order));
      return layout.space.periodic[a] && nodes < 0 ? nodes + static_cast<double>(layout.space.cells[a]) : nodes;
    }));
  }

  CellBox cells;  ///< As stored.
  Cell corner;    ///< In the laboratory.
  bool has_face = false;
  Triple<Value> lower;  ///< The domain's faces.
  Triple<Value> upper;
  Triple<Value> first_kept;
  Triple<Value> last_kept;
  Triple<Value> last;  ///< The tile's last cell.
};

}  // namespace meanfree::plasma
