// A sweep on a GPU: a block takes a tile, with its fields and its patch in shared memory, and a thread a particle.
#pragma once

#include "meanfree/plasma/gpu/kernels.hpp"
#include "meanfree/plasma/sweep_view.hpp"

namespace meanfree::plasma::gpu {

template <class On, int Dimensions, int Order, class Real>
struct SweepTile {
  SweepView<On, Real> sweep;
  View<On, const Real> varying;
  std::array<Index, field_components> varying_starts;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const Visit visit = sweep.visits[block.index()];
    const TileFrame<Real> frame(sweep.layout, sweep.tiling, visit.slot);
    const Index points = sweep.patch_points();
    const Index deposited = points * (sweep.task == Task::advance ? 3 : sweep.pushes() ? 0 : 1);
    const auto fields = shared<Real>(block, "fields", field_components * points);
    const auto patch = shared<Real>(block, "patch", 3 * points);
    if (sweep.pushes()) sweep.stage(block, frame.cells, fields, points);
    for_each_in(block, Range{0, deposited}, [&](Index i) { patch.set(i, 0); });
    if (sweep.task == Task::advance) {
      for_each_in(block, sweep.kinds, [&](Index kind) { sweep.leavers.set(sweep.bin_of(visit.slot, kind), 0); });
    }
    block.barrier();
    for (Index kind = sweep.kinds.begin; kind < sweep.kinds.end; ++kind) {
      const tiled::Segment segment = sweep.segments[sweep.bin_of(visit.slot, kind)];
      for_each_in(block, Range{segment.first, segment.first + segment.count}, [&](Index i) {
        const Triple<Real> cell = sweep.pool.cell_of(i);
        const Triple<Real> offset = sweep.pool.vector(tiled::offset, i);
        const Real charge = sweep.charge_of(kind) * sweep.pool.numbers[tiled::weight].get(i);
        if (!sweep.pushes()) {
          using Quantity = Charge<Dimensions, Order>;
          return deposit<Quantity>(patch, start_of(cell), Quantity::factors(offset), {charge});
        }
        const Triple<Real> u =
            frame.template kicked<Dimensions>(sweep.pusher, cell, offset, sweep.pool.vector(tiled::momentum, i),
                                              gather(fields, start_of(cell), offset, i), sweep.kick_factor(kind));
        unroll<0, 3>([&](auto a) { sweep.results[a].set(i + visit.result_shift(segment), u[a]); });
        if (sweep.task == Task::kick) return;
        const Path<Real> path = path_of<Dimensions>(offset, u, sweep.courant, sweep.dither);
        if (arrive(frame, cell, path, i)) sweep.leavers.atomic_add(sweep.bin_of(visit.slot, kind), 1);
        if (charge != 0) deposit_current(patch, cell, path, charge);
      });
    }
    block.barrier();
    for_each_in(block, Range{0, deposited},
                [&](Index i) { sweep.patches.set(visit.slot * deposited + i, patch.get(i)); });
  }

  MEANFREE_INLINE int row() const { return static_cast<int>(sweep.patch[0]); }
  MEANFREE_INLINE int layer() const { return static_cast<int>(sweep.patch[0] * sweep.patch[1]); }

  MEANFREE_INLINE int start_of(const Triple<Real>& cell) const {
    return static_cast<int>(block_start<Dimensions>(cell, {Real(1), Real(row()), Real(layer())}));
  }

  template <class Staged>
  MEANFREE_INLINE std::array<Real, field_components> gather(const Staged& fields, int start, const Triple<Real>& offset,
                                                            Index particle) const {
    using Quantity = FeltField<Dimensions, Order>;
    const auto factors = Quantity::factors(offset);
    const int points = static_cast<int>(sweep.patch_points());
    std::array<Real, field_components> felt;
    unroll<0, field_components>([&](auto c) {
      const int first = c * points + start;
      felt[c] = contract<Quantity, c, Dimensions>(
          factors, [&](int i, int j, int k) { return fields.get(first + i + j * row() + k * layer()); });
      if (varying_starts[c] >= 0) felt[c] += varying[varying_starts[c] + particle];
    });
    return felt;
  }

  MEANFREE_INLINE bool arrive(const TileFrame<Real>& frame, const Triple<Real>& cell, const Path<Real>& path,
                              Index i) const {
    Real code = 0;
    Triple<Real> offset{};
    const bool leaves = frame.template arrive<Dimensions>(cell, path, code, offset);
    sweep.pool.numbers[tiled::cell].set(i, code);
    unroll<0, Dimensions>([&](auto a) { sweep.pool.numbers[tiled::offset + a].set(i, offset[a]); });
    return leaves;
  }

  template <class Patch>
  MEANFREE_INLINE void deposit_current(const Patch& patch, Triple<Real> cell, Path<Real> path, Real charge) const {
    using Quantity = Current<Dimensions, Order>;
    const Triple<Real> per_cell = {1 / sweep.courant[0], 1 / sweep.courant[1], 1 / sweep.courant[2]};
    for (bool goes_on = true; goes_on;) {
      goes_on = leaves_cell<Dimensions>(path);
      const Rest<Real> rest = goes_on ? cut_at_face<Dimensions>(path) : Rest<Real>{};
      deposit<Quantity>(patch, start_of(cell), Quantity::factors(path), Quantity::amounts(path, charge, per_cell));
      cell = added(cell, rest.step);
      path = rest.path;
    }
  }

  template <class Quantity, class Patch>
  MEANFREE_INLINE void deposit(const Patch& patch, int start, const Factors<Dimensions, Order, Real>& factors,
                               const std::array<Real, Quantity::components>& amounts) const {
    const int points = static_cast<int>(sweep.patch_points());
    unroll<0, Quantity::components>([&](auto c) {
      constexpr int columns = points_of<Quantity>(c, 0);
      constexpr int rows = points_of<Quantity>(c, 1);
      constexpr int layers = Dimensions == 3 ? points_of<Quantity>(c, 2) : 1;
      MEANFREE_UNROLL
      for (int n = 0; n < columns * rows * layers; ++n) {
        const std::array<int, 3> at = {n % columns, n / columns % rows, n / (columns * rows)};
        patch.atomic_add(c * points + start + at[0] + at[1] * row() + at[2] * layer(),
                         share_at<Quantity, c>(factors, amounts[c], at));
      }
    });
  }
};

template <class On, class Real>
void sweep(On& on, const Sweep<Real>& sweep, const Buffer<Real>& varying,
           const std::array<Index, field_components>& starts) {
  const SweepRules<Real>& rules = sweep.rules;
  const Blocks blocks{sweep.tiles, loop_threads(On::kind), shared_bytes(rules.patch, sizeof(Real))};
  unroll<0, 6>([&](auto method) {
    constexpr int dimensions = 2 + method / 3;
    constexpr int order = 1 + method % 3;
    if (rules.layout.space.dimensions != dimensions || rules.layout.order != order) return;
    launch(on, label_of(rules.task), blocks,
           SweepTile<On, dimensions, order, Real>{SweepView<On, Real>(sweep), varying, starts});
  });
}

}  // namespace meanfree::plasma::gpu
