// The kernels, and the terms of sums, that read the state.
#pragma once

#include "meanfree/base/hash.hpp"
#include "meanfree/fluid/gpu/cells.hpp"

namespace meanfree::fluid::gpu {

template <class On, class Stored, class L>
struct Observe {
  using Int = Scalar<On, Index>;

  Cells<On, Stored, L> cells;
  View<On, const piece::Record> pieces;
  View<On, Observed<ComputedAs<Stored>>> observed;

  template <class Now>
  MEANFREE_KERNEL void operator()(Int thread, const Now& now) const {
    cells.visit_piece(pieces, thread, now.step, [&](const auto& cell, Int place, Int /*stride*/) {
      observed.set(place, cells.observed(cell, now));
    });
  }
};

template <class On, class Stored, class L>
struct ReadPopulations {
  using Int = Scalar<On, Index>;

  Cells<On, Stored, L> cells;
  View<On, const piece::Record> pieces;
  View<On, Stored> staged;

  template <class Now>
  MEANFREE_KERNEL void operator()(Int thread, const Now& now) const {
    cells.visit_piece(pieces, thread, now.step, [&](const auto& cell, Int place, Int stride) {
      const auto f = cells.leaving(cell);
      unroll<0, L::size>([&](auto q) { staged.set(place + stride * Index{q}, f[q]); });
    });
  }
};

/// For terms whose sums the host reads after each launch.
struct InFirstSlot {
  template <class Now>
  MEANFREE_INLINE static Index slot(const Now& /*now*/) {
    return 0;
  }
};

template <class On, class Stored, class L>
struct SurveyTerm : InFirstSlot {
  Cells<On, Stored, L> cells;

  template <class Sum, class Now>
  MEANFREE_KERNEL void add(Sum& sum, Scalar<On, Index> item, const Now& now) const {
    cells.visit(item, now.step, [&](const auto& cell) { add_to_survey(sum, cells.observed(cell, now)); }, sum);
  }
};

template <class On, class Stored, class L>
struct HashTerm : InFirstSlot {
  Cells<On, Stored, L> cells;
  View<On, const Place> places;

  template <class Sum, class Now>
  MEANFREE_KERNEL void add(Sum& sum, Scalar<On, Index> item, const Now& now) const {
    cells.visit(
        item, now.step,
        [&](const auto& cell) {
          const auto place = named("place", places.get(cells.group_of(item)));
          const auto row = convert<Index>(place[1]) + convert<Index>(place[2]) * cells.constants.cells[1];
          const auto number = row * cells.constants.cells[0] + convert<Index>(place[0]) + cells.lane_of(item);
          const auto f = cells.leaving(cell);
          sum[0] = sum[0] + hash_item<L::size>(convert<std::uint64_t>(number), [&](int q) { return bits_of(f[q]); });
        },
        sum);
  }
};

/// A link hands the wall the momentum c (out + in) (Ladd 1994). The sums are of the force and then of its moment.
template <class On, class Number, class L>
struct LoadTerm {
  using Real = Scalar<On, Number>;
  using Int = Scalar<On, Index>;

  View<On, const contact::Record> contacts;
  View<On, const wall_cell::Record> wall_cells;
  View<On, const Number> exchanged;

  MEANFREE_INLINE static Int slot(const Tick<Int, Real>& now) { return now.load_slot; }

  MEANFREE_KERNEL void add(std::array<Real, 6>& sum, Int item, const Tick<Int, Real>& /*now*/) const {
    const auto record = named("wall_cell body_links x y z", contacts.get(item));
    const auto cell =
        named("first_link links_and_compartment", wall_cells.get(convert<Index>(record[contact::wall_cell])));
    std::array<Real, 3> force = {Real(0), Real(0), Real(0)};
    for_each_link<L>(
        convert<std::uint32_t>(cell[wall_cell::links]), cell[wall_cell::first_link],
        [&](auto q, Int link) {
          const Real amount = select((record[contact::links] & (1 << q)) != 0, exchanged.get(link), Real(0));
          unroll<0, 3>([&](auto a) {
            if constexpr (velocity(q, a) != 0) force[a] = velocity(q, a) > 0 ? force[a] + amount : force[a] - amount;
          });
        },
        force);
    unroll<0, 3>([&](auto a) {
      const auto turn = [&](int b, int c) { return convert<Number>(record[contact::x + b]) * force[c]; };
      sum[a] = sum[a] + force[a];
      sum[3 + a] = sum[3 + a] + (turn((a + 1) % 3, (a + 2) % 3) - turn((a + 2) % 3, (a + 1) % 3));
    });
  }
};

/// Takes the gains of a round, and leaves them at 0 for the next.
template <class On>
struct GainTerm : InFirstSlot {
  View<On, const std::int32_t> closed_cells;
  View<On, std::uint64_t> gains;

  template <class Sum, class Now>
  MEANFREE_KERNEL void add(Sum& sum, Scalar<On, Index> item, const Now& /*now*/) const {
    const auto cell = convert<Index>(closed_cells.get(item));
    sum[0] = sum[0] + gains.get(cell);
    gains.set(cell, std::uint64_t{0});
  }
};

}  // namespace meanfree::fluid::gpu
