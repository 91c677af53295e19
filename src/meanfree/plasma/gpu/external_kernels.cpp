#include "meanfree/grid/formula_view.hpp"
#include "meanfree/plasma/gpu/kernels.hpp"
#include "meanfree/plasma/sweep_view.hpp"

namespace meanfree::plasma::gpu {

template <class On, class Real>
struct Evaluate {
  SweepView<On, Real> sweep;
  Index first_tile;
  FormulaView<On, double> formula;
  double scale;
  View<On, Real> varying;
  Index start;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const Index slot = sweep.visits[first_tile + block.index()].slot;
    const TileFrame<Real> frame(sweep.layout, sweep.tiling, slot);
    for (Index kind = sweep.kinds.begin; kind < sweep.kinds.end; ++kind) {
      const tiled::Segment segment = sweep.segments[sweep.bin_of(slot, kind)];
      for_each_in(block, Range{0, segment.count}, [&](Index n) {
        const Index i = segment.first + n;
        const Point position = frame.position(sweep.layout, sweep.pool.cell_of(i), sweep.pool.vector(tiled::offset, i));
        const Index thread = block.index() * block.threads() + n % block.threads();
        varying.set(start + i, static_cast<Real>(scale * formula.at_point(position, thread)));
      });
    }
  }
};

template <class On, class Real>
void evaluate(On& on, const Sweep<Real>& sweep, Range tiles, DeviceFormula<double>& formula, double unit,
              Buffer<Real>& varying, Index start) {
  launch(on, "external fields", Blocks{tiles.size(), loop_threads(On::kind)},
         Evaluate<On, Real>{SweepView<On, Real>(sweep), tiles.begin, FormulaView<On, double>(formula), 1 / unit,
                            varying, start});
}

MEANFREE_INSTANTIATE_FOR_BLOCKS(evaluate, float);
MEANFREE_INSTANTIATE_FOR_BLOCKS(evaluate, double);

}  // namespace meanfree::plasma::gpu
