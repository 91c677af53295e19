// The kernels that write populations. A thread has one cell.
#pragma once

#include "meanfree/fluid/gpu/faces.hpp"
#include "meanfree/fluid/gpu/walls.hpp"

namespace meanfree::fluid::gpu {

/// All links of a cell, in the order in which the CPU applies them.
template <class On, class Stored, class L>
class Links {
  using Real = typename Cells<On, Stored, L>::Real;
  using Cell = typename Cells<On, Stored, L>::Cell;
  using Now = typename Cells<On, Stored, L>::Now;
  using Lanes = std::array<Scalar<On, std::uint32_t>, linked::size>;

 public:
  explicit Links(State<Stored>& state) : linked_(state.linked), faces_(state), walls_(state) {}

  MEANFREE_INLINE Lanes lanes(Scalar<On, Index> segment) const { return named("linked", linked_.get(segment)); }

  MEANFREE_INLINE void before(const Cell& cell, const Lanes& lanes, Populations<L, Real>& f,
                              const Relaxation<Real>& fluid, const Now& now) const {
    if (faces_.exist())
      when(
          cell.is_among(lanes[linked::face_lanes]), [&] { faces_.before(face_cell_of(cell, lanes), f, fluid, now); },
          f);
    if (walls_.exist())
      when(cell.is_among(lanes[linked::wall_lanes]), [&] { walls_.before(wall_cell_of(cell, lanes), f, now); }, f);
  }

  MEANFREE_INLINE void after(const Cell& cell, const Lanes& lanes, Populations<L, Real> f, const Now& now,
                             bool starts) const {
    when(cell.is_among(lanes[linked::face_lanes] | lanes[linked::wall_lanes]), [&] {
      unroll<0, L::size>([&](auto q) { f[q] = rounded_to<Stored>(f[q]); });
      if (walls_.exist())
        when(cell.is_among(lanes[linked::wall_lanes]), [&] { walls_.after(wall_cell_of(cell, lanes), f, starts); });
      if (faces_.have_outlets())
        when(cell.is_among(lanes[linked::face_lanes]),
             [&] { faces_.after(face_cell_of(cell, lanes), f, now, starts); });
    });
  }

 private:
  MEANFREE_INLINE static auto face_cell_of(const Cell& cell, const Lanes& lanes) {
    return cell.rank(lanes[linked::face_lanes], lanes[linked::first_face_cell]);
  }
  MEANFREE_INLINE static auto wall_cell_of(const Cell& cell, const Lanes& lanes) {
    return cell.rank(lanes[linked::wall_lanes], lanes[linked::first_wall_cell]);
  }

  View<On, const linked::Record> linked_;
  Faces<On, Stored, L> faces_;
  Walls<On, Stored, L> walls_;
};

/// All threads take the same branch, so one kernel serves every collision at no cost. OpenCL records only that branch.
template <class L, class Real>
MEANFREE_KERNEL void collide(Collision collision, Terms terms, Populations<L, Real>& f, const Relaxation<Real>& fluid,
                             const Vector<L, Real>& acceleration) {
  with_collider(collision, terms, [&](auto collider) { collider.template collide<L>(f, fluid, acceleration); });
}

/// Streams and collides the cells of some segments. Without links, it needs fewer registers.
template <class On, class Stored, class L, bool HasLinks>
struct Step {
  using Real = typename Cells<On, Stored, L>::Real;
  using Int = Scalar<On, Index>;

  Cells<On, Stored, L> cells;
  Links<On, Stored, L> links;
  Relaxation<ComputedAs<Stored>> constant_fluid;
  Range segments;

  MEANFREE_KERNEL void operator()(Int thread, const Tick<Int, Real>& now) const {
    comment<On>("Odd steps run backwards, and so start with what the last step left in the cache.");
    const Int group = cells.group_of(thread);
    const Int segment = select((now.step & 1) != 0, (segments.end - 1) - group, group + segments.begin);
    const auto lanes = HasLinks ? links.lanes(segment) : decltype(links.lanes(segment)){};
    cells.visit(segment, cells.lane_of(thread), now.step, [&](const auto& cell) {
      Relaxation<Real> fluid = constant_fluid.template as<Real>();
      fluid.density = now.density;
      fluid.inverse_density = now.inverse_density;
      fluid.next_density = now.next_density;
      fluid.gain = now.gain;

      comment<On>("Load what has streamed in.");
      Populations<L, Real> f = cells.arriving(cell);
      const Vector<L, Real> acceleration = cells.acceleration(cell, now);
      if constexpr (HasLinks) links.before(cell, lanes, f, fluid, now);
      comment<On>("Collide.");
      collide<L>(cells.constants.collision, cells.constants.terms, f, fluid, acceleration);
      cells.store(cell, named("collided", f));
      if constexpr (HasLinks) links.after(cell, lanes, f, now, false);
    });
  }
};

/// Sets cells to the state of step 0.
template <class On, class Stored, class L>
struct Initialise {
  using Real = typename Cells<On, Stored, L>::Real;
  using Int = Scalar<On, Index>;

  Cells<On, Stored, L> cells;
  Links<On, Stored, L> links;
  View<On, const piece::Record> pieces;
  View<On, const std::array<ComputedAs<Stored>, cumulant_count>> cumulants;

  MEANFREE_KERNEL void operator()(Int thread, const Tick<Int, Real>& now) const {
    cells.visit_piece(pieces, thread, now.step, [&](const auto& cell, Int place) {
      comment<On>("Make the populations that have the given pressure, velocity and stress.");
      const auto given = named("cumulant", cumulants.get(place));
      const Populations<L, Real> f = named("f", populations_with<L>(now.next_density, [&](int i) { return given[i]; }));
      cells.store(cell, f);
      links.after(cell, links.lanes(cell.segment), f, now, true);
    });
  }
};

}  // namespace meanfree::fluid::gpu
