#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/fluid/gpu/kernels.hpp"

namespace meanfree::fluid::gpu {

/// Calls `body(q, number)` for the velocities that have a bit in `links`, with numbers from `first` on.
template <class L, class Bits, class Int, class Body, class... Changed>
MEANFREE_INLINE void for_each_link(Bits links, Int first, const Body& body, Changed&... changed) {
  unroll<1, L::size>([&](auto q) {
    when((links & (1U << q)) != 0U,
         [&] { body(q, named("link", first + convert<Index>(count_ones(links & ((1U << q) - 1))))); }, changed...);
  });
}

/// How a thread finds, loads and stores its cell.
template <class On, class Stored, class L>
class Cells {
 public:
  using Real = Scalar<On, ComputedAs<Stored>>;
  using Int = Scalar<On, Index>;
  using Bits = Scalar<On, std::uint32_t>;
  using Now = Tick<Int, Real>;

  struct Cell {
    Int segment;
    Bits lane;
    std::array<Int, L::size> ports;

    MEANFREE_INLINE auto is_among(Bits lanes) const { return ((lanes >> lane) & 1U) != 0U; }

    /// Its number, if the lanes have numbers from `first` on.
    MEANFREE_INLINE Int rank(Bits lanes, Bits first) const {
      return convert<Index>(first + count_ones(lanes & ((Bits(1U) << lane) - 1U)));
    }
  };

  explicit Cells(State<Stored>& state)
      : constants(state.constants),
        populations_(state.populations),
        segments_(state.segments),
        ports_(state.ports),
        accelerations_(state.accelerations) {}

  /// Threads come in groups of a segment's width.
  MEANFREE_INLINE Int group_of(Int thread) const { return thread >> constants.lane_bits; }
  MEANFREE_INLINE Bits lane_of(Int thread) const {
    return named("lane", convert<std::uint32_t>(thread) & ((1U << constants.lane_bits) - 1));
  }

  /// Calls `body(cell)` if the lane holds fluid, with the ports that it has in this step.
  template <class Body, class... Changed>
  MEANFREE_INLINE void visit(Int number, Bits lane, Int step, const Body& body, Changed&... changed) const {
    Cell cell{named("segment", number), lane, {}};
    const auto record = segments_.get(number);
    const Int shape = named("shape", record[segment::shape]);
    when(
        cell.is_among(convert<std::uint32_t>(shape)),
        [&] {
          comment<On>(
              "Find the cell's ports. In even steps they are its own places, and in odd steps its neighbours'.");
          constexpr Index pairs = (L::size + 1) / 2;
          const auto is_end = [&](int bit, Index end_lane) {
            return ((shape >> bit) & 1) != 0 && lane == static_cast<std::uint32_t>(end_lane);
          };
          const Index last_lane = (constants.cells[0] - 1) & ((1 << constants.lane_bits) - 1);
          const Int for_first = select(is_end(segment::first_bit, 0), Int(pairs), Int(0));
          const Int for_last = select(is_end(segment::last_bit, last_lane), Int(2 * pairs), Int(0));
          const Int pattern =
              named("pattern", select((step & 1) != 0, (shape >> segment::ports_shift) + for_first + for_last, Int(0)));
          const Int address = named("address", record[segment::address] + convert<Index>(lane));
          unroll<0, L::size, 2>([&](auto q) {
            const auto pair = ports_.get(pattern + Index{q / 2});
            cell.ports[q] = address + pair[0];
            if constexpr (q + 1 < L::size) cell.ports[q + 1] = address + pair[1];
          });
          named("port", cell.ports);
          body(cell);
        },
        changed...);
  }

  /// Calls `body(cell, place)` for the thread's cell of a piece.
  template <class Body>
  MEANFREE_INLINE void visit_piece(const View<On, const piece::Record>& pieces, Int thread, Int step,
                                   const Body& body) const {
    const auto record = named("piece", pieces.get(group_of(thread)));
    const Bits lane = lane_of(thread);
    when(((record[piece::lanes] >> convert<Index>(lane)) & 1) != 0, [&] {
      visit(record[piece::segment], lane, step,
            [&](const Cell& cell) { body(cell, record[piece::first] + convert<Index>(lane)); });
    });
  }

  /// What has streamed in.
  MEANFREE_INLINE Populations<L, Real> arriving(const Cell& cell) const {
    Populations<L, Real> f;
    unroll<0, L::size>([&](auto q) { f[opposite(q)] = populations_.get(cell.ports[q]); });
    return named("f", f);
  }

  /// What the step has stored.
  MEANFREE_INLINE Populations<L, Real> leaving(const Cell& cell) const {
    Populations<L, Real> f;
    unroll<0, L::size>([&](auto q) { f[q] = populations_.get(cell.ports[q]); });
    return named("f", f);
  }

  MEANFREE_INLINE void store(const Cell& cell, const Populations<L, Real>& f) const {
    comment<On>("Send the populations off.");
    unroll<0, L::size>([&](auto q) { populations_.set(cell.ports[q], f[q]); });
  }

  MEANFREE_INLINE Vector<L, Real> acceleration(const Cell& cell, const Now& now) const {
    Vector<L, Real> result;
    unroll<0, L::dimensions>([&](auto a) {
      const Index start = constants.force_starts[a];
      result[a] = start < 0
                      ? now.acceleration[a]
                      : accelerations_.get((cell.segment << constants.lane_bits) + convert<Index>(cell.lane) + start);
    });
    return result;
  }

  MEANFREE_INLINE Observed<Real> observed(const Cell& cell, const Now& now) const {
    return named("state", observe<L>(leaving(cell), now.inverse_next_density, acceleration(cell, now)));
  }

  Constants constants;

 private:
  View<On, Stored> populations_;
  View<On, const segment::Record> segments_;
  View<On, const PortPair> ports_;
  View<On, const ComputedAs<Stored>> accelerations_;
};

}  // namespace meanfree::fluid::gpu
