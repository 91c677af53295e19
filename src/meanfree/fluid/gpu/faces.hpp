#pragma once

#include "meanfree/fluid/gpu/cells.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"
#include "meanfree/fluid/physics/outlet_rule.hpp"

namespace meanfree::fluid::gpu {

/// Where the step's values start, in a table for `count` points.
template <class Table, class Int, class Real>
MEANFREE_INLINE Int row_of(const Table& table, Index count, const Tick<Int, Real>& now) {
  return table.size() > count ? now.pass_step * count : Int(0);
}

/// Applies a cell's moving walls, inlets and outlets to its populations, before and after the collision.
template <class On, class Stored, class L>
class Faces {
  using Number = ComputedAs<Stored>;
  using Real = Scalar<On, Number>;
  using Int = Scalar<On, Index>;
  using Now = Tick<Int, Real>;

 public:
  explicit Faces(State<Stored>& state)
      : cells_(state.face_cells),
        pushes_(state.pushes),
        earlier_(state.earlier),
        outlet_links_(state.outlet_links),
        outlet_cells_(state.outlet_cells),
        excesses_(state.excesses),
        rules_(state.outlet_rules),
        means_(state.cell_means),
        beyond_(state.beyond) {}

  MEANFREE_INLINE bool exist() const { return cells_.size() > 0; }
  MEANFREE_INLINE bool have_outlets() const { return outlet_cells_.size() > 0; }

  MEANFREE_KERNEL void before(Int number, Populations<L, Real>& f, const Relaxation<Real>& fluid,
                              const Now& now) const {
    const auto cell = face_cell_at(number);
    if (pushes_.size() > 0) add_pushes(cell, f, fluid, now);
    if (have_outlets()) {
      comment<On>("Bring in what the cells beyond outlets sent in the last step.");
      const Int set = named("set", ((now.step - 1) & 1) * L::size);
      for_each_link<L>(
          convert<std::uint32_t>(cell[face_cell::outlet_links]), cell[face_cell::first_outlet_link],
          [&](auto q, Int link) { f[opposite(q)] = beyond_.get(outlet_links_.get(link) + set); }, f);
    }
  }

  MEANFREE_KERNEL void after(Int number, const Populations<L, Real>& f, const Now& now, bool starts) const {
    comment<On>("Work out the cell beyond each outlet that this cell lies on.");
    const auto cell = face_cell_at(number);
    repeat(cell[face_cell::first_outlet_cell], cell[face_cell::outlet_cell_end], Int(1), [&](Int i) {
      const auto record = named("outlet outlet_cell", outlet_cells_.get(i));
      const Int own = record[outlet_cell::number];
      const auto rule = named("normal_x normal_y normal_z memory absorbs supply face_mean is_disc",
                              rules_.get(record[outlet_cell::outlet]));
      const Real excess = named("excess", excesses_.get(i + row_of(excesses_, outlet_cells_.size(), now)));
      Real mean = starts ? Real(0) : named("mean", means_.get(own));
      Populations<L, Real> next = f;
      extend_beyond_outlet<L, Real>(next, now.next_density, excess, mean, starts, OutletRule<Real>::of(rule),
                                    {now.commanded, now.joint_wave});
      means_.set(own, mean);
      const Int first = named("first", (own + own + (now.step & 1)) * L::size);
      unroll<1, L::size>([&](auto q) { beyond_.set(first + Index{q}, next[q]); });
    });
  }

 private:
  MEANFREE_INLINE auto face_cell_at(Int number) const {
    return named(
        "first_resting first_push push_links crossing_links first_outlet_link links_to_outlets first_outlet_cell "
        "outlet_cell_end",
        cells_.get(number));
  }

  MEANFREE_KERNEL void add_pushes(const std::array<Int, face_cell::size>& cell, Populations<L, Real>& f,
                                  const Relaxation<Real>& fluid, const Now& now) const {
    comment<On>("Add the push of moving walls and inlets.");
    const Int first = cell[face_cell::first_push];
    const Int row = row_of(pushes_, earlier_.size(), now);
    pushes_.prefetch(first + row);
    earlier_.prefetch(first);
    repeat(
        cell[face_cell::first_resting], first, Int(1),
        [&](Int link) { f[0] = rounded_to<Stored>(return_from_face(f[0], pushes_.get(link + row), fluid)); }, f[0]);
    for_each_link<L>(
        named("links", convert<std::uint32_t>(cell[face_cell::pushes])), first,
        [&](auto q, Int link) {
          const Real push = named("push", pushes_.get(link + row));
          Real in = named("in", return_from_face(f[opposite(q)], push, fluid));
          when(((cell[face_cell::crossing_pushes] >> Index{q}) & 1) != 0,
               [&] {
                 Real earlier = named("a_step_ago", earlier_.get(link));
                 in = return_through_face(f[opposite(q)], push, earlier, now.step == 1, fluid);
                 earlier_.set(link, earlier);
               },
               in);
          f[opposite(q)] = rounded_to<Stored>(in);
        },
        f);
  }

  View<On, const face_cell::Record> cells_;
  View<On, const Number> pushes_;
  View<On, Number> earlier_;
  View<On, const Index> outlet_links_;
  View<On, const outlet_cell::Record> outlet_cells_;
  View<On, const Number> excesses_;
  View<On, const typename OutletRule<Number>::Numbers> rules_;
  View<On, Number> means_;
  View<On, Stored> beyond_;
};

}  // namespace meanfree::fluid::gpu
