// The kernels for layers, walls and lasers' planes.
#include "meanfree/plasma/cell_views.hpp"

namespace meanfree::plasma {

/// Its axes and components count on from the layer's normal.
template <class On, class Real, bool IsOfB, bool IsWide>
struct AbsorbInCell {
  Places places;
  Places memory_places;
  Cell strides;
  Differences<Real> differences;
  Real depth;
  Vec<Real> slope;
  Real conductivity;
  std::array<View<On, const Real>, 3> driver;
  std::array<View<On, Real>, 3> result;
  std::array<View<On, Real>, 2> memories;

  MEANFREE_INLINE void operator()(Index x, Index y, Index z) const {
    const Index i = places(x, y, z);
    const Index own = memory_places(x, y, z);
    const Real here = depth + dot(slope, Vec<Real>(Vec<int>(Cell(x, y, z))));
    const Real decay = 1 / (1 + conductivity * here * here * here);
    unroll<1, 3>([&](auto c) MEANFREE_INLINED {
      const Real across = difference<IsOfB, IsWide, 0>(
          differences, [&](const Cell& offset) { return driver[3 - c][i + dot(offset, strides)]; });
      Real memory = memories[c - 1].get(own);
      result[c][i] -= absorbed(memory, (c == 1) == IsOfB ? across : -across, decay);
      memories[c - 1].set(own, flushed(memory));
    });
  }
};

template <class On, class Real>
void absorb(On& on, const Update<Real>& update, const LayerPart<Real>& part) {
  const Places places(*update.result[0], part.box);
  const Cell strides = Cell::from([&](int a) { return places.strides[(part.axis + a) % 3]; });
  with_scheme(update, [&](auto is_of_b, auto is_wide) {
    launch(on, "absorb", Extent<3>{sizes_of(part.box)},
           AbsorbInCell<On, Real, is_of_b, is_wide>{places,
                                                    {*part.memories[0], part.box},
                                                    strides,
                                                    {update.differences[part.axis]},
                                                    part.depth,
                                                    Vec<Real>::along(part.axis, part.slope),
                                                    part.conductivity,
                                                    views_of<On, const Real>(update.driver, part.axis),
                                                    views_of<On, Real>(update.result, part.axis),
                                                    {part.memories[0]->numbers(), part.memories[1]->numbers()}});
  });
}

template <class On, class Real, bool IsOfB, bool IsWide>
struct EmitInCell {
  AntennaPart part;
  Places places;
  Differences<double> differences;
  std::array<View<On, Real>, 3> result;

  /// Over the plane, of a place in cells from node 0.
  MEANFREE_INLINE double height(const Point& nodes) const { return dot(nodes, part.normal) - part.level; }

  MEANFREE_KERNEL void operator()(Index x, Index y, Index z) const {
    const Cell along = Cell::from([&](int a) { return a == part.axis ? 1 : 0; });
    const Cell thread(x, y, z);
    const Cell foot = corner_of(part.box) + part.offset + thread - dot(thread, along) * along;
    const double first = std::ceil(-height(Point(foot)) / dot(part.normal, Point(along)) - part.reach());
    const Cell cell = foot + (static_cast<Index>(first) + dot(thread, along)) * along;
    if (!contains(part.box, cell - part.offset) || std::abs(height(Point(cell))) > part.reach()) return;
    const Index i = places.first + places.step(cell - part.offset - corner_of(part.box));
    unroll<0, 3>([&](auto c) {
      const bool holds_beam = height(Point(cell) + part.layout.stagger(c + (IsOfB ? 3 : 0))) > 0;
      // What a value lacks, or has too much, as seen from this side of the plane.
      const auto missing = [&](int driver, const Cell& offset) {
        const int component = driver + (IsOfB ? 0 : 3);
        const Point nodes = Point(cell + offset) + part.layout.stagger(component);
        return (height(nodes) > 0) == holds_beam
                   ? 0
                   : (holds_beam ? 1 : -1) * beam_at(component, nodes[0], nodes[1], nodes[2]);
      };
      result[c][i] += static_cast<Real>(driven_change<IsOfB, IsWide, c>(differences, missing));
    });
  }

  MEANFREE_CALLED double beam_at(int component, double x, double y, double z) const {
    Point position = part.layout.position({x, y, z});
    unroll<0, 3>([&](auto a) {
      if (part.periods[a] > 0)
        position[a] -= part.periods[a] * std::round((position[a] - part.beam.focus[a]) / part.periods[a]);
    });
    return part.beam.field(component, position, part.time);
  }
};

template <class On, class Real>
void emit(On& on, const Update<Real>& update, const AntennaPart& part) {
  Differences<double> differences;
  for (int a = 0; a < 3; ++a) {
    const Difference<Real>& own = update.differences[a];
    differences[a] = {own.in_line, {own.beside[0], own.beside[1]}, own.diagonal};
  }
  Cell sizes = sizes_of(part.box);
  sizes[part.axis] = static_cast<Index>(2 * part.reach()) + 1;
  with_scheme(update, [&](auto is_of_b, auto is_wide) {
    launch(on, "laser", Extent<3>{sizes},
           EmitInCell<On, Real, is_of_b, is_wide>{
               part, {*update.result[0], part.box}, differences, views_of<On, Real>(update.result)});
  });
}

/// The components count on from the wall's normal.
template <class On, class Real>
struct MirrorColumn {
  Places places;  ///< Of the wall's nodes.
  Index stride;
  Range held;       ///< Along the normal, from the wall.
  Index thickness;  ///< To the opposite wall, which has no image.
  bool is_b;
  bool is_upper;
  std::array<View<On, Real>, 3> field;

  MEANFREE_KERNEL void operator()(Index x, Index y, Index z) const {
    const Index wall = places(x, y, z);
    unroll<0, 3>([&](auto c) {
      // Values on the nodes are odd about the wall's own. Those between them are even.
      const bool is_on_nodes = (c == 0) == is_b;
      if (is_on_nodes && !is_b && held.contains(0)) field[c].set(wall, 0);
      for (Index depth = 1; depth <= mirror_depth; ++depth) {
        const Index above = is_on_nodes ? depth : depth - 1;
        if (!held.contains(above) || !held.contains(-depth) || above >= thickness) break;
        const Real inside = field[c].get(wall + (is_upper ? -depth : above) * stride);
        field[c].set(wall + (is_upper ? above : -depth) * stride,
                     is_on_nodes ? 2 * field[c].get(wall) - inside : inside);
      }
    });
  }
};

template <class On, class Real>
void mirror(On& on, const Components<Real>& field, bool is_b, int axis, Index wall, bool is_upper, Index thickness) {
  CellBox plane = field[0]->held_cells();
  const Range held{plane[axis].begin - wall, plane[axis].end - wall};
  plane[axis] = {wall, wall + 1};
  const Places places(*field[0], plane);
  launch(on, "walls", Extent<3>{sizes_of(plane)},
         MirrorColumn<On, Real>{places, places.strides[axis], held, thickness, is_b, is_upper,
                                views_of<On, Real>(field, axis)});
}

MEANFREE_INSTANTIATE(absorb, float);
MEANFREE_INSTANTIATE(absorb, double);
MEANFREE_INSTANTIATE(emit, float);
MEANFREE_INSTANTIATE(emit, double);
MEANFREE_INSTANTIATE(mirror, float);
MEANFREE_INSTANTIATE(mirror, double);

}  // namespace meanfree::plasma
