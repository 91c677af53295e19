#pragma once

#include "meanfree/fluid/gpu/cells.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"
#include "meanfree/fluid/physics/outlet_rule.hpp"

namespace meanfree::fluid::gpu {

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
        values_(state.face_values),
        pushes_(state.pushes),
        earlier_(state.earlier),
        outlet_links_(state.outlet_links),
        outlet_cells_(state.outlet_cells),
        rules_(state.outlet_rules),
        means_(state.cell_means),
        beyond_(state.beyond) {}

  MEANFREE_INLINE bool exist() const { return cells_.size() > 0; }
  MEANFREE_INLINE bool have_outlets() const { return outlet_cells_.size() > 0; }

  MEANFREE_KERNEL void before(Int number, Populations<L, Real>& f, const Relaxation<Real>& fluid,
                              const Now& now) const {
    const auto cell = named("face_cell", cells_.get(number));
    if (pushes_.size() > 0) {
      comment<On>("Add the push of moving walls and inlets.");
      repeat(
          cell[face_cell::first_resting], cell[face_cell::first_push], Int(1),
          [&](Int link) { f[0] = pushed(link, f[0], fluid, now); }, f[0]);
      for_each_link<L>(
          convert<std::uint32_t>(cell[face_cell::pushes]), cell[face_cell::first_push],
          [&](auto q, Int link) { f[opposite(q)] = pushed(link, f[opposite(q)], fluid, now); }, f);
    }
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
    const auto cell = named("face_cell", cells_.get(number));
    repeat(cell[face_cell::first_outlet_cell], cell[face_cell::outlet_cell_end], Int(1), [&](Int i) {
      const auto record = named("outlet_cell", outlet_cells_.get(i));
      const Int own = record[outlet_cell::number];
      const auto rule = named("rule", rules_.get(record[outlet_cell::outlet]));
      const Real excess =
          named("excess", values_.get(record[outlet_cell::value] + record[outlet_cell::stride] * now.pass_step));
      Real mean = starts ? Real(0) : named("mean", means_.get(own));
      Populations<L, Real> next = f;
      extend_beyond_outlet<L, Real>(next, now.next_density, excess, mean, starts,
                                    {{rule[0], rule[1], rule[2]}, rule[3], rule[4], rule[5], rule[6]},
                                    {now.commanded, now.joint_wave});
      means_.set(own, mean);
      const Int first = named("first", (own + own + (now.step & 1)) * L::size);
      unroll<1, L::size>([&](auto q) { beyond_.set(first + Index{q}, next[q]); });
    });
  }

 private:
  MEANFREE_KERNEL Real pushed(Int link, Real out, const Relaxation<Real>& fluid, const Now& now) const {
    const auto record = pushes_.get(link);
    const Real value = named("push", values_.get(record[push::value] + record[push::stride] * now.pass_step));
    Real in = named("in", return_from_face(out, value, fluid));
    when(
        record[push::crosses_face] != 0,
        [&] {
          Real earlier = earlier_.get(link);
          in = return_through_face(out, value, earlier, now.step == 1, fluid);
          earlier_.set(link, earlier);
        },
        in);
    return rounded_to<Stored>(in);
  }

  View<On, const face_cell::Record> cells_;
  View<On, const Number> values_;
  View<On, const push::Record> pushes_;
  View<On, Number> earlier_;
  View<On, const Index> outlet_links_;
  View<On, const outlet_cell::Record> outlet_cells_;
  View<On, const std::array<Number, 7>> rules_;
  View<On, Number> means_;
  View<On, Stored> beyond_;
};

}  // namespace meanfree::fluid::gpu
