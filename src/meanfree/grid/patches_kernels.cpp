#include "meanfree/device/block_loops.hpp"
#include "meanfree/grid/patches.hpp"

namespace meanfree {

template <class On, class Real>
struct SumPatches {
  Tiling tiling;
  View<On, const Real> values;
  View<On, const std::int32_t> in_use;
  View<On, const PatchOverlap> overlaps;
  View<On, const Index> starts;
  Index component;
  View<On, Real> field;
  CellBox held;
  bool adds;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const CellBox cells = tiling.cells_of(tiling.tile_in(block.index()));
    const Index row = held[0].size();
    const Index layer = row * held[1].size();
    const Index corner = place_in(held, corner_of(cells));
    const View<On, Real> sums = field;
    const View<On, const Real> terms = values;
    if (!adds) {
      for_each_in(block, sizes_of(cells),
                  [=](Index x, Index y, Index z) { sums[corner + x + y * row + z * layer] = 0; });
    }
    for (Index i = starts[block.index()]; i < starts[block.index() + 1]; ++i) {
      const PatchOverlap part = overlaps[i];
      if (part.slot >= 0 && in_use[part.slot] == 0) continue;
      const Index from = part.first + component * part.strides[2];
      const Index to = corner + part.corner[0] + part.corner[1] * row + part.corner[2] * layer;
      block.barrier();
      for_each_in(block, Cell(part.sizes[0], part.sizes[1], part.sizes[2]), [=](Index x, Index y, Index z) {
        sums[to + x + y * row + z * layer] += terms[from + x + y * part.strides[0] + z * part.strides[1]];
      });
    }
  }
};

template <class On, class Real>
void sum_patches(On& on, const Tiling& tiling, const Buffer<Real>& values, const Buffer<std::int32_t>& in_use,
                 const Buffer<PatchOverlap>& overlaps, const Buffer<Index>& starts, Index component, Field<Real>& field,
                 bool adds) {
  launch(on, "sum patches", Blocks{tiling.slots(), loop_threads(On::kind)},
         SumPatches<On, Real>{tiling, values, in_use, overlaps, starts, component, field.numbers(), field.held_cells(),
                              adds});
}

MEANFREE_INSTANTIATE(sum_patches, float);
MEANFREE_INSTANTIATE(sum_patches, double);

}  // namespace meanfree
