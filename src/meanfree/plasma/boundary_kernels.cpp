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

  MEANFREE_KERNEL void operator()(Index x, Index y, Index z) const {
    const Index i = places(x, y, z);
    const Index own = memory_places(x, y, z);
    const Real here = depth + dot(slope, Vec<Real>(Vec<int>(Cell(x, y, z))));
    const Real decay = 1 / (1 + conductivity * here * here * here);
    unroll<1, 3>([&](auto c) {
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
  /// No difference from a cell that is further from the plane than this crosses it.
  static constexpr Index reach = 4;

  AntennaPart part;
  Places places;
  Differences<double> differences;
  std::array<View<On, Real>, 3> result;
  double margin;  ///< That distance in metres, for this direction.

  MEANFREE_INLINE Point position(const Cell& cell, int component) const {
    return part.layout.position(Point(cell) + part.layout.stagger(component));
  }

  /// A plane that is meant to lie on nodes must not pass them by rounding.
  MEANFREE_INLINE double height(const Point& point) const {
    return dot(point - part.position, part.beam.direction) - 1e-6 * margin;
  }

  MEANFREE_KERNEL void operator()(Index x, Index y, Index z) const {
    const Cell along = Cell::from([&](int a) { return a == part.axis ? 1 : 0; });
    const Cell thread(x, y, z);
    const Cell foot = corner_of(part.box) + part.offset + thread - dot(thread, along) * along;
    const double start = height(part.layout.position(Point(foot)));
    const double rise = part.layout.space.spacing(part.axis) * part.beam.direction[part.axis];
    const Cell cell = foot + (static_cast<Index>(std::floor(-start / rise)) - reach + dot(thread, along)) * along;
    if (!contains(part.box, cell - part.offset) || std::abs(height(part.layout.position(Point(cell)))) > margin) return;
    const Cell local = cell - part.offset - corner_of(part.box);
    unroll<0, 3>([&](auto c) {
      const bool holds_beam = height(position(cell, c + (IsOfB ? 3 : 0))) > 0;
      const double change = driven_change<IsOfB, IsWide, c>(differences, [&](int component, const Cell& offset) {
        return missing(holds_beam, component + (IsOfB ? 0 : 3), cell + offset);
      });
      result[c][places(local[0], local[1], local[2])] += static_cast<Real>(change);
    });
  }

  /// What a value lacks, or has too much, as seen from one side of the plane.
  MEANFREE_CALLED double missing(bool from_beam, int component, const Cell cell) const {
    const Point point = position(cell, component);
    if ((height(point) > 0) == from_beam) return 0;
    return (from_beam ? 1 : -1) * part.beam.field(component, point, part.time);
  }
};

template <class On, class Real>
void emit(On& on, const Update<Real>& update, const AntennaPart& part) {
  Differences<double> differences;
  double margin = 0;
  for (int a = 0; a < 3; ++a) {
    const Difference<Real>& own = update.differences[a];
    differences[a] = {own.in_line, {own.beside[0], own.beside[1]}, own.diagonal};
    margin += 1.51 * std::abs(part.beam.direction[a]) * part.layout.space.spacing(a);
  }
  with_scheme(update, [&](auto is_of_b, auto is_wide) {
    using Kernel = EmitInCell<On, Real, is_of_b, is_wide>;
    Cell sizes = sizes_of(part.box);
    sizes[part.axis] = 2 * Kernel::reach + 2;
    launch(on, "laser", Extent<3>{sizes},
           Kernel{part, {*update.result[0], part.box}, differences, views_of<On, Real>(update.result), margin});
  });
}

/// The components count on from the wall's normal.
template <class On, class Real>
struct MirrorColumn {
  Places places;  ///< Of the wall's nodes.
  Index stride;
  Range held;  ///< Along the normal, from the wall.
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
        if (!held.contains(above) || !held.contains(-depth)) break;
        const Real inside = field[c].get(wall + (is_upper ? -depth : above) * stride);
        field[c].set(wall + (is_upper ? above : -depth) * stride,
                     is_on_nodes ? 2 * field[c].get(wall) - inside : inside);
      }
    });
  }
};

template <class On, class Real>
void mirror(On& on, const Components<Real>& field, bool is_b, int axis, Index wall, bool is_upper) {
  CellBox plane = field[0]->held_cells();
  const Range held{plane[axis].begin - wall, plane[axis].end - wall};
  plane[axis] = {wall, wall + 1};
  const Places places(*field[0], plane);
  launch(on, "walls", Extent<3>{sizes_of(plane)},
         MirrorColumn<On, Real>{places, places.strides[axis], held, is_b, is_upper, views_of<On, Real>(field, axis)});
}

MEANFREE_INSTANTIATE(absorb, float);
MEANFREE_INSTANTIATE(absorb, double);
MEANFREE_INSTANTIATE(emit, float);
MEANFREE_INSTANTIATE(emit, double);
MEANFREE_INSTANTIATE(mirror, float);
MEANFREE_INSTANTIATE(mirror, double);

}  // namespace meanfree::plasma
