#pragma once

#include "meanfree/domain/decomposition.hpp"
#include "meanfree/domain/space.hpp"
#include "meanfree/plasma/physics/maxwell.hpp"

namespace meanfree::plasma {

struct Settings;

/// How far a wall's mirror image of the fields reaches behind it, in cells. No shape reaches further.
inline constexpr Index mirror_depth = 2;

/// No tile is longer.
inline constexpr Index longest_tile = 32;

/// Where cells are stored. A cell's *laboratory* index counts from the domain's lower corner at the start, and its node
/// is its lower corner. Past a face that is not periodic lie more cells: at an absorbing one, some of vacuum for the
/// edges of particles' shapes, and then the layer. All ends at a conducting wall.
///
/// Along a window's axis the store is a ring. So nothing moves when the window does: its walls take a step, and cells
/// that fall behind come round to the front.
struct Layout {
  Layout(const Settings& settings, Index layer_cells);

  Space space;  ///< The domain at the start.
  Space store;  ///< With cells of size 1.
  Point spacing;
  int order;
  Index layer;                   ///< The cells of an absorbing layer.
  std::array<Index, 6> walls{};  ///< How far past each face.
  std::array<Index, 6> skins{};  ///< How far past each face particles are kept, in their own cells.
  Cell pad;                      ///< Where cell 0 is stored.
  int window_axis;
  Index shift = 0;  ///< Of the window.

  MEANFREE_INLINE CellBox window() const {
    return moved(box_up_to(space.cells), Cell::from([&](int a) { return a == window_axis ? shift : 0; }));
  }

  /// The window and these many cells past each face.
  MEANFREE_INLINE CellBox beyond(const std::array<Index, 6>& depths) const {
    CellBox box = window();
    for (int a = 0; a < 3; ++a) box[a] = {box[a].begin - depths[2 * a], box[a].end + depths[2 * a + 1]};
    return box;
  }

  /// The cells whose fields change.
  CellBox live() const { return beyond(walls); }

  /// The live cells less the absorbing layers.
  CellBox clear() const;

  MEANFREE_INLINE Cell stored(const Cell& cell) const {
    return Cell::from([&](int a) { return modulo(cell[a] + pad[a], store.cells[a]); });
  }

  /// The inverse, for the corner of a tile that holds particles or cells of the window.
  MEANFREE_INLINE Cell laboratory(const Cell& corner) const {
    return Cell::from([&](int a) {
      if (a != window_axis) return corner[a] - pad[a];
      const Index lowest = shift - skins[2 * a] - longest_tile - 1;
      return lowest + modulo(corner[a] - pad[a] - lowest, store.cells[a]);
    });
  }

  /// In metres, of a place in cells from node 0.
  MEANFREE_INLINE Point position(const Point& nodes) const {
    return space.used(Point::from([&](int a) { return space.lower[a] + nodes[a] * spacing[a]; }));
  }

  /// Of a component of E or B, in cells past its node.
  MEANFREE_INLINE Point stagger(int component) const {
    return space.used(Point::from([&](int a) { return is_staggered(component, a) ? 0.5 : 0; }));
  }

  /// The domain where the window is now.
  Space present() const;

  /// Calls `visit(part, offset)` for the parts of `region`, of stored cells, that hold cells of `box`. A stored cell
  /// plus the offset is its laboratory cell.
  void for_each_part(const CellBox& box, const CellBox& region,
                     const std::function<void(const CellBox& part, const Cell& offset)>& visit) const;
};

}  // namespace meanfree::plasma
