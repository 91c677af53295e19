#include "meanfree/device/block_rows.hpp"
#include "meanfree/grid/patches.hpp"

namespace meanfree {

template <class On, class Real>
struct SumPatches {
  Tiling tiling;
  View<On, const Real> values;
  View<On, const std::int32_t> in_use;
  View<On, const PatchOverlap> overlaps;
  View<On, const Index> starts;
  Index components;
  std::array<View<On, Real>, 3> fields;
  CellBox held;
  bool adds;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const CellBox cells = tiling.cells_of(tiling.tile_in(block.index()));
    const Index row = held[0].size();
    const Index layer = row * held[1].size();
    const Index corner = place_in(held, corner_of(cells));
    for (Index component = 0; component < components; ++component) {
      const View<On, Real> sums = component == 0 ? fields[0] : component == 1 ? fields[1] : fields[2];
      const View<On, const Real> terms = values;
      if (!adds) {
        for_each_stretch_in<Real>(block, sizes_of(cells), [=]<class Lanes>(Lanes lanes, Index x, Index y, Index z) {
          lanes.prefetch_past(sums, corner + x + y * row + z * layer);
          lanes.set(sums, corner + x + y * row + z * layer, typename Lanes::Value(0));
        });
      }
      for (Index i = starts[block.index()]; i < starts[block.index() + 1]; ++i) {
        const PatchOverlap part = overlaps[i];
        if (part.slot >= 0 && in_use[part.slot] == 0) continue;
        const Index from = part.first + component * part.strides[2];
        const Index to = corner + part.corner[0] + part.corner[1] * row + part.corner[2] * layer;
        block.barrier();
        for_each_stretch_in<Real>(
            block, Cell(part.sizes[0], part.sizes[1], part.sizes[2]), [=](auto lanes, Index x, Index y, Index z) {
              const Index place = to + x + y * row + z * layer;
              lanes.set(
                  sums, place,
                  lanes.get(sums, place) + lanes.get(terms, from + x + y * part.strides[0] + z * part.strides[1]));
            });
      }
    }
  }
};

template <class On, class Real>
void sum_patches(On& on, const Tiling& tiling, const Buffer<Real>& values, const Buffer<std::int32_t>& in_use,
                 const Buffer<PatchOverlap>& overlaps, const Buffer<Index>& starts,
                 std::span<Field<Real>* const> fields, bool adds) {
  const auto view = [&](std::size_t n) { return View<On, Real>(fields[std::min(n, fields.size() - 1)]->numbers()); };
  launch(on, "sum patches", Blocks{tiling.slots(), loop_threads(On::kind)},
         SumPatches<On, Real>{tiling,
                              values,
                              in_use,
                              overlaps,
                              starts,
                              std::ssize(fields),
                              {view(0), view(1), view(2)},
                              fields[0]->held_cells(),
                              adds});
}

MEANFREE_INSTANTIATE(sum_patches, float);
MEANFREE_INSTANTIATE(sum_patches, double);

}  // namespace meanfree
