#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/fluid/gpu/kernels.hpp"

namespace meanfree::fluid::gpu {

/// The number of the link along q, among a cell's that have a bit in `links` and numbers from `first` on.
template <class Bits, class Int>
MEANFREE_INLINE Int link_number(Bits links, Int first, int q) {
  return first + convert<Index>(count_ones(links & ((1U << q) - 1)));
}

/// Calls `body(q, number)` for each of those links.
template <class L, class Bits, class Int, class Body, class... Changed>
MEANFREE_INLINE void for_each_link(Bits links, Int first, const Body& body, Changed&... changed) {
  unroll<1, L::size>([&](auto q) {
    when((links & (1U << q)) != 0U, [&] { body(q, named("link", link_number(links, first, q))); }, changed...);
  });
}

/// All threads take the same branch, so one kernel serves every collision at no cost. OpenCL records only that branch.
template <class L, class Real>
MEANFREE_KERNEL void collide(Collision collision, Terms terms, Populations<L, Real>& f, const Relaxation<Real>& fluid,
                             const Vector<L, Real>& acceleration) {
  with_collider(collision, terms, [&](auto collider) { collider.template collide<L>(f, fluid, acceleration); });
}

/// How a thread finds and updates its cell.
template <class On, class Stored, class L>
class Cells {
 public:
  using Real = Scalar<On, ComputedAs<Stored>>;
  using Int = Scalar<On, Index>;
  using Now = Tick<Int, Real>;

  struct Cell {
    Int address;
    Int ports;  ///< Where they start in their table.
  };

  explicit Cells(State<Stored>& state)
      : constants(state.constants),
        fluid_(state.fluid),
        populations_(state.populations),
        segments_(state.segments),
        ports_(state.ports),
        accelerations_(state.accelerations) {}

  /// Threads come in groups of a segment's width.
  MEANFREE_INLINE Int group_of(Int thread) const { return named("group", thread >> constants.lane_bits); }
  MEANFREE_INLINE Int lane_of(Int thread) const { return named("lane", thread & ((1 << constants.lane_bits) - 1)); }

  MEANFREE_INLINE static auto has_lane(Int lanes, Int lane) { return ((lanes >> lane) & 1) != 0; }

  /// A cell's ports are its own places in even steps, and its neighbours' in odd ones.
  MEANFREE_INLINE static Cell cell_at(Int address, Int odd_ports, Int step) {
    return {named("address", address),
            named("first_port", select(named("is_odd", (step & 1) != 0), odd_ports, Int(0)))};
  }

  MEANFREE_INLINE Cell cell_in(const std::array<Int, segment::size>& record, Int lane, Int step) const {
    return cell_at(named("first_address", record[segment::address]) + lane,
                   odd_ports(named("shape", record[segment::shape]), lane, constants.last_lane, L::size), step);
  }

  /// Calls `body(cell)` if the thread's lane of all segments holds fluid that this rank owns.
  template <class Body, class... Changed>
  MEANFREE_INLINE void visit(Int thread, Int step, const Body& body, Changed&... changed) const {
    const auto record = segments_.get(group_of(thread));
    when(
        has_lane(record[segment::shape], lane_of(thread)) && has_lane(record[segment::shape], Int(segment::own_bit)),
        [&] { body(cell_in(record, lane_of(thread), step)); }, changed...);
  }

  /// Calls `body(cell, place, stride)` for the thread's cell of a piece.
  template <class Body>
  MEANFREE_INLINE void visit_piece(const View<On, const piece::Record>& pieces, Int thread, Int step,
                                   const Body& body) const {
    const auto record = named("segment lanes first_place stride", pieces.get(group_of(thread)));
    const Int lane = lane_of(thread);
    when(has_lane(record[piece::lanes], lane), [&] {
      body(cell_in(segments_.get(record[piece::segment]), lane, step), record[piece::first] + lane,
           record[piece::stride]);
    });
  }

  /// What the last step has stored.
  MEANFREE_INLINE Populations<L, Real> leaving(const Cell& cell) const {
    const std::array<Int, L::size> ports = ports_of(cell);
    Populations<L, Real> f;
    unroll<0, L::size>([&](auto q) { f[q] = populations_.get(cell.address, ports[q]); });
    return f;
  }

  MEANFREE_INLINE void store(const Cell& cell, const Populations<L, Real>& f) const {
    comment<On>("Send the populations off.");
    // The ports would take twice the registers of the populations.
    forget_loads();
    const std::array<Int, L::size> ports = ports_of(cell);
    unroll<0, L::size>([&](auto q) { populations_.set(cell.address, ports[q], f[q]); });
  }

  /// Streams and collides, with `amend(f, fluid)` in between. Returns what it has stored.
  template <class Amend>
  MEANFREE_INLINE Populations<L, Real> update(const Cell& cell, const Now& now, const Amend& amend) const {
    Relaxation<Real> fluid = fluid_.template as<Real>();
    fluid.density = now.density;
    fluid.inverse_density = now.inverse_density;
    fluid.next_density = now.next_density;
    fluid.gain = now.gain;

    comment<On>("What streams in against a velocity stands in the port of that velocity.");
    const Populations<L, Real> in_ports = leaving(cell);
    Populations<L, Real> f;
    unroll<0, L::size>([&](auto q) { f[opposite(q)] = in_ports[q]; });
    named("f", f);
    const Vector<L, Real> pull = acceleration(cell, now);
    amend(f, fluid);
    comment<On>("Collide.");
    collide<L>(constants.collision, constants.terms, f, fluid, pull);
    store(cell, named("collided", f));
    return f;
  }

  MEANFREE_INLINE Observed<Real> observed(const Cell& cell, const Now& now) const {
    return named("excess u_x u_y u_z",
                 observe<L>(named("f", leaving(cell)), now.inverse_next_density, acceleration(cell, now)));
  }

  Constants constants;

 private:
  MEANFREE_INLINE std::array<Int, L::size> ports_of(const Cell& cell) const {
    std::array<Int, L::size> ports;
    unroll<0, L::size, 2>([&](auto q) {
      const auto pair = ports_.get(cell.ports + Index{q / 2});
      ports[q] = pair[0];
      if constexpr (q + 1 < L::size) ports[q + 1] = pair[1];
    });
    return named("port", ports);
  }

  MEANFREE_INLINE Vector<L, Real> acceleration(const Cell& cell, const Now& now) const {
    Vector<L, Real> result;
    unroll<0, L::dimensions>([&](auto a) {
      const Index start = constants.force_starts[a];
      result[a] = start < 0 ? now.acceleration[a] : accelerations_.get(cell.address + start);
    });
    return result;
  }

  Relaxation<ComputedAs<Stored>> fluid_;
  View<On, Stored> populations_;
  View<On, const segment::Record> segments_;
  View<On, const PortPair> ports_;
  View<On, const ComputedAs<Stored>> accelerations_;
};

}  // namespace meanfree::fluid::gpu
