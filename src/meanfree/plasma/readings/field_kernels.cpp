#include "meanfree/plasma/readings/field_kernels.hpp"

#include "meanfree/device/block_loops.hpp"
#include "meanfree/particles/shapes.hpp"
#include "meanfree/plasma/cell_views.hpp"

namespace meanfree::plasma {

/// Joins `value(place, cell)` over a tile's laboratory cells in a box, in a fixed order.
template <class On, Reduction How, class Value>
struct ReduceTile {
  Layout layout;
  Tiling tiling;
  CellBox box;
  Places places;  ///< From stored cell 0.
  Value value;
  View<On, double> results;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    constexpr Reducer<double> join{How};
    const CellBox stored = tiling.cells_of(tiling.tile_in(block.index()));
    const Cell offset = layout.laboratory(corner_of(stored)) - corner_of(stored);
    const CellBox part = clipped(moved(stored, offset), box);
    const Cell corner = corner_of(part);
    const Cell sizes = sizes_of(part);
    const auto columns = shared<double>(block, "columns", tiling.size[0]);
    for_each_in(block, Range{0, sizes[0]}, [&](Index x) { columns.set(x, 0); });
    for (Index row = 0; row < sizes[1] * sizes[2]; ++row) {
      const Cell start = corner + Cell(0, row % sizes[1], row / sizes[1]);
      const Index first = places.first + places.step(start - offset);
      for_each_in(block, Cell(sizes[0], 1, 1), [=, own = value](Index x, Index, Index) {
        columns.set(x, join(columns.get(x), own(first + x, start + Cell(x, 0, 0))));
      });
    }
    block.barrier();
    for_each_in(block, Range{0, 1}, [&](Index) {
      double all = 0;
      for (Index x = 0; x < sizes[0]; ++x) all = join(all, columns.get(x));
      results.set(block.index(), all);
    });
  }
};

template <Reduction How, class On, class Real, class Value>
void reduce_tiles(On& on, const char* label, State<Real>& state, const CellBox& box, const Value& value,
                  Buffer<double>& results) {
  const Tiling tiling(state.domain, state.tile);
  reserve(results, tiling.slots());
  launch(
      on, label,
      Blocks{tiling.slots(), On::kind == DeviceKind::cpu ? 1 : longest_tile, shared_bytes_of<double>(tiling.size[0])},
      ReduceTile<On, How, Value>{state.layout, tiling, box, {*state.fields.e[0], box_of({})}, value, results});
}

template <class On, class Real>
struct Square {
  std::array<View<On, const Real>, 3> earlier;
  std::array<View<On, const Real>, 3> later;

  MEANFREE_INLINE double operator()(Index i, const Cell& /*cell*/) const {
    double sum = 0;
    unroll<0, 3>([&](auto c) {
      const double mean = Real(0.5) * (earlier[c][i] + later[c][i]);
      sum += mean * mean;
    });
    return sum;
  }
};

template <class On, class Real>
void sum_squares(On& on, State<Real>& state, const Components<Real>& earlier, const Components<Real>& later,
                 Buffer<double>& results) {
  reduce_tiles<Reduction::sum>(on, "field energy", state, state.layout.window(),
                               Square<On, Real>{views_of<On, const Real>(earlier), views_of<On, const Real>(later)},
                               results);
}

template <class On, class Real>
struct Size {
  View<On, const Real> values;

  MEANFREE_INLINE double operator()(Index i, const Cell& /*cell*/) const { return std::abs(values[i]); }
};

template <class On, class Real>
void find_largest(On& on, State<Real>& state, Field<Real>& field, Buffer<double>& results) {
  reduce_tiles<Reduction::max>(on, "largest charge", state, state.layout.window(), Size<On, Real>{field.numbers()},
                               results);
}

template <class On, class Real>
struct GaussResidual {
  Places places;
  Differences<Real> differences;
  std::array<View<On, const Real>, 3> e;
  View<On, const Real> charge;
  View<On, const Real> first_divergence;
  bool has_first_divergence;
  View<On, const Antenna> planes;

  MEANFREE_INLINE double operator()(Index i, const Cell& cell) const {
    for (Index n = 0; n < planes.size(); ++n) {
      if (std::abs(dot(Point(cell), planes[n].normal) - planes[n].level) <= planes[n].reach()) return 0;
    }
    const Real now = divergence(differences, [&](int a, const Cell& offset) { return e[a][i + places.step(offset)]; });
    return std::abs(now - (has_first_divergence ? first_divergence[i] : 0) - charge[i]);
  }
};

template <class On, class Real>
void find_gauss_error(On& on, State<Real>& state, Field<Real>& charge, const Buffer<Antenna>& planes,
                      Buffer<double>& results) {
  const Layout& layout = state.layout;
  CellBox nodes = layout.window();
  for (int a = 0; a < layout.space.dimensions; ++a) nodes[a].begin += layout.space.periodic[a] ? 0 : 1;
  Field<Real>* const first = state.fields.first_divergence;
  reduce_tiles<Reduction::max>(on, "Gauss's law", state, nodes,
                               GaussResidual<On, Real>{{charge, box_of({})},
                                                       state.fields.narrow_differences(),
                                                       views_of<On, const Real>(state.fields.e),
                                                       charge.numbers(),
                                                       (first != nullptr ? *first : charge).numbers(),
                                                       first != nullptr,
                                                       planes},
                               results);
}

template <class On, class Real>
struct Interpolate {
  Layout layout;
  Places places;
  View<On, const Real> earlier;
  View<On, const Real> later;
  Point stagger;
  View<On, const Point> points;
  View<On, double> results;

  MEANFREE_KERNEL void operator()(Index n) const {
    const Point point = points[n];
    const Cell cell = cell_holding(layout, point);
    const Index home = places.first + places.step(layout.stored(cell + corner_of(layout.window())));
    double sum = 0;
    for_each_share<1, 3, double>(point - Point(cell) - stagger, [&](const Cell& offset, double weight) {
      if (weight == 0) return;
      const Index i = home + places.step(offset);
      sum += weight * (Real(0.5) * (earlier[i] + later[i]));
    });
    results[n] = sum;
  }
};

template <class On, class Real>
void interpolate(On& on, const Layout& layout, const Pair<Real>& fields, const Point& stagger,
                 const Buffer<Point>& places, Buffer<double>& results) {
  reserve(results, places.size());
  launch(on, "sample", places.size(),
         Interpolate<On, Real>{
             layout, {*fields[0], box_of({})}, fields[0]->numbers(), fields[1]->numbers(), stagger, places, results});
}

MEANFREE_INSTANTIATE(sum_squares, float);
MEANFREE_INSTANTIATE(sum_squares, double);
MEANFREE_INSTANTIATE(find_largest, float);
MEANFREE_INSTANTIATE(find_largest, double);
MEANFREE_INSTANTIATE(find_gauss_error, float);
MEANFREE_INSTANTIATE(find_gauss_error, double);
MEANFREE_INSTANTIATE(interpolate, float);
MEANFREE_INSTANTIATE(interpolate, double);

}  // namespace meanfree::plasma
