#pragma once

#include "meanfree/fluid/gpu/cells.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"

namespace meanfree::fluid::gpu {

/// Applies a cell's links to bodies to its populations, before and after the collision.
template <class On, class Stored, class L>
class Walls {
  using Number = ComputedAs<Stored>;
  using Real = Scalar<On, Number>;
  using Int = Scalar<On, Index>;

 public:
  explicit Walls(State<Stored>& state)
      : cells_(state.wall_cells),
        weights_(state.wall_weights),
        states_(state.wall_states),
        exchanged_(state.exchanged),
        gains_(state.gains),
        refills_(state.refills),
        gain_scale_(static_cast<Number>(state.constants.gain_scale)) {}

  MEANFREE_INLINE bool exist() const { return cells_.size() > 0; }

  MEANFREE_KERNEL void before(Int number, Populations<L, Real>& f, const Tick<Int, Real>& now) const {
    comment<On>("Bring back what left for a body in the last step.");
    const auto cell = named("first_link links_and_compartment", cells_.get(number));
    const auto links = named("links", convert<std::uint32_t>(cell[wall_cell::links]));
    const Int first = cell[wall_cell::first_link];
    const bool balances_mass = gain_scale_ > 0;
    const Real refill =
        balances_mass
            ? named("refill", now.density * refills_.get(cell[wall_cell::links] >> wall_cell::compartment_shift))
            : Real(0);
    if (balances_mass) gains_.prefetch(number);
    Real gain(0);
    // With no branches, the loads for all links are on their way at once.
    unroll<1, L::size>([&](auto q) {
      const auto is_cut = named("is_cut", (links & (1U << q)) != 0U);
      const Int link = named("link", select(is_cut, link_number(links, first, q), first));
      const auto state = named("out carried", states_.get(link));
      // Where nothing arrives from behind, its weight is 0.
      const Real in = named("in", return_from_wall<Real>(convert<Number>(named("behind_weight", weights_.get(link)[1])),
                                                         {state[0], state[1]}, f[q]) +
                                      refill);
      f[opposite(q)] = select(is_cut, rounded_to<Stored>(in), f[opposite(q)]);
      gain = select(is_cut, gain + (in - state[0]), gain);
    });
    named("f", f);
    if (balances_mass) {
      gains_.set(number,
                 gains_.get(number) + convert<std::uint64_t>(convert<Index>(gain * now.inverse_density * gain_scale_)));
    }
    when(now.load_slot >= 0, [&] {
      forget_loads();
      for_each_link<L>(links, first,
                       [&](auto q, Int link) { exchanged_.set(link, states_.get(link)[0] + f[opposite(q)]); });
    });
  }

  /// At the start, the loads are those of plain bounce-back.
  MEANFREE_KERNEL void after(Int number, const Populations<L, Real>& f, bool starts) const {
    comment<On>("Keep what leaves for a body.");
    const auto cell = named("first_link links_and_compartment", cells_.get(number));
    for_each_link<L>(
        convert<std::uint32_t>(cell[wall_cell::links]), cell[wall_cell::first_link], [&](auto q, Int link) {
          const LinkState<Real> state =
              leave_for_wall<Real>(convert<Number>(named("back_weight", weights_.get(link)[0])), f[q], f[opposite(q)]);
          states_.set(link, {state.out, state.carried});
          if (starts) exchanged_.set(link, state.out + state.out);
        });
  }

 private:
  View<On, const wall_cell::Record> cells_;
  View<On, const std::array<float, 2>> weights_;
  View<On, std::array<Number, 2>> states_;
  View<On, Number> exchanged_;
  View<On, std::uint64_t> gains_;
  View<On, const Number> refills_;
  Number gain_scale_;
};

}  // namespace meanfree::fluid::gpu
