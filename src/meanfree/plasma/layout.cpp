#include "meanfree/plasma/layout.hpp"

#include "meanfree/grid/grid.hpp"
#include "meanfree/plasma/settings.hpp"

namespace meanfree::plasma {

Layout::Layout(const Settings& settings, Index layer_cells)
    : space(settings.space),
      store(settings.space),
      spacing(Point::from([&](int a) { return space.spacing(a); })),
      order(settings.order),
      layer(layer_cells),
      window_axis(settings.window.axis) {
  // A particle goes once its smoothed shape has left the domain, so it leaves no charge there. Before that it may take
  // another step, and so may the window.
  const Index reach = order + 2 * settings.smoothing + 2;
  for (int a = 0; a < space.dimensions; ++a) {
    if (space.periodic[a]) continue;
    Index pads = 0;
    for (const bool upper : {true, false}) {
      const int face = face_of(a, upper);
      // At the front, one that is out by a step is about to be overtaken.
      const bool is_front = a == window_axis && upper == (settings.window.speed >= 0);
      skins[face] = (upper ? order / 2 : (order - 1) / 2) + settings.smoothing + (is_front ? 1 : 0);
      walls[face] = settings.faces[face] == FaceKind::absorbing ? reach + layer : 0;
      pad[a] = std::max(walls[face] + mirror_depth + 1, reach);
      pads += pad[a];
    }
    // No tile of a ring may hold both ends of the window.
    store.cells[a] += a == window_axis ? std::max(pads, 2 * reach + longest_tile) + 2 : pads;
    store.periodic[a] = a == window_axis;
  }
  store.lower = {};
  store.size = Point(store.cells);
}

CellBox Layout::clear() const {
  std::array<Index, 6> depths = walls;
  for (Index& depth : depths) depth = std::max<Index>(depth - layer, 0);
  return beyond(depths);
}

Space Layout::present() const {
  Space now = space;
  now.lower = position(Point(corner_of(window())));
  return now;
}

void Layout::for_each_part(const CellBox& box, const CellBox& region,
                           const std::function<void(const CellBox&, const Cell&)>& visit) const {
  for_each_image(moved(box, pad), region, store.cells, store.periodic, [&](const CellBox& part, const Cell& periods) {
    const Cell turns = Cell::from([&](int a) { return periods[a] * store.cells[a]; });
    visit(moved(part, turns), -turns - pad);
  });
}

}  // namespace meanfree::plasma
