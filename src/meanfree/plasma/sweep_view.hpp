#pragma once

#include "meanfree/device/block_rows.hpp"
#include "meanfree/particles/tiled/view.hpp"
#include "meanfree/plasma/sweep.hpp"
#include "meanfree/plasma/tile_frame.hpp"

namespace meanfree::plasma {

/// What a kernel holds of a sweep.
template <class On, class Real>
struct SweepView : SweepRules<Real> {
  explicit SweepView(const Sweep<Real>& sweep)
      : SweepRules<Real>(sweep.rules),
        visits(sweep.visits),
        species(sweep.kinds),
        pool(sweep.store.pool),
        segments(sweep.segments),
        leavers(sweep.store.leavers),
        fields{{*sweep.fields[0], *sweep.fields[1], *sweep.fields[2], *sweep.fields[3], *sweep.fields[4],
                *sweep.fields[5], *sweep.fields[6], *sweep.fields[7], *sweep.fields[8]}},
        results{{*sweep.results[0], *sweep.results[1], *sweep.results[2]}},
        patches(sweep.patches) {}

  MEANFREE_INLINE Index patch_points() const { return volume(box_up_to(this->patch)); }
  MEANFREE_INLINE Index bin_of(Index slot, Index kind) const { return slot * this->all_kinds + kind; }
  MEANFREE_INLINE Real charge_of(Index kind) const {
    return this->task == Task::number ? Real(1) : species[kind].charge;
  }
  MEANFREE_INLINE Real kick_factor(Index kind) const { return Real(0.5) * this->share * species[kind].charge_to_mass; }

  /// Copies the fields that a tile's particles feel now to arrays that are laid out as its patch, `stride` apart.
  template <class OwnBlock, class Staged>
  MEANFREE_KERNEL void stage(OwnBlock& block, const CellBox& cells, const Staged& staged, Index stride) const {
    const int order = this->layout.order;
    const Cell used = Cell::from([&](int a) { return a < this->layout.space.dimensions ? 1 : 0; });
    const Index row = this->held[0].size();
    const Index layer = row * this->held[1].size();
    const Index from = place_in(this->held, corner_of(cells) - (order / 2) * used);
    const Index patch_row = this->patch[0];
    const Index patch_layer = patch_row * this->patch[1];
    unroll<0, field_components>([&](auto c) {
      const Index to = c * stride + place_in(box_up_to(this->patch), used);
      const View<On, const Real> earlier = fields[c];
      const View<On, const Real> later = fields[c < 3 ? c : c + 3];
      const Real external = this->uniform[c];
      for_each_stretch_in<Real>(
          block, sizes_of(cells) + order * used, [=]<class Lanes>(Lanes lanes, Index x, Index y, Index z) {
            using Value = typename Lanes::Value;
            const Index i = from + x + y * row + z * layer;
            lanes.prefetch_past(earlier, i);
            if (c >= 3) lanes.prefetch_past(later, i);
            const Value now =
                c < 3 ? lanes.get(earlier, i) : Value(0.5) * (lanes.get(earlier, i) + lanes.get(later, i));
            lanes.set(staged, to + x + y * patch_row + z * patch_layer, Value(external) + now);
          });
    });
  }

  View<On, const Visit> visits;
  View<On, const Kind<Real>> species;
  tiled::PoolView<On, Real> pool;
  View<On, const tiled::Segment> segments;
  View<On, std::int32_t> leavers;
  std::array<View<On, const Real>, 9> fields;
  std::array<View<On, Real>, 3> results;
  View<On, Real> patches;
};

/// Where a cell's block of points starts in a patch with these strides.
template <int Dimensions, class Value>
MEANFREE_INLINE Value block_start(const Triple<Value>& cell, const Triple<Value>& strides) {
  Value start = fma(cell[0], strides[0], strides[0]);
  unroll<1, Dimensions>([&](auto a) { start = fma(cell[a] + Value(1), strides[a], start); });
  return start;
}

}  // namespace meanfree::plasma
