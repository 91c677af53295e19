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
        balances_mass_(state.closed_cells.size() > 0) {}

  MEANFREE_INLINE bool exist() const { return cells_.size() > 0; }

  MEANFREE_KERNEL void before(Int number, Populations<L, Real>& f, const Tick<Int, Real>& now) const {
    comment<On>("Bring back what left for a body in the last step.");
    const auto cell = named("wall_cell", cells_.get(number));
    const Real refill =
        balances_mass_ ? now.density * refills_.get(cell[wall_cell::links] >> wall_cell::compartment_shift) : Real(0);
    Real gain(0);
    for_each_link<L>(
        convert<std::uint32_t>(cell[wall_cell::links]), cell[wall_cell::first_link],
        [&](auto q, Int link) {
          const auto state = states_.get(link);
          // Where nothing arrives from behind, its weight is 0.
          const Real in =
              named("in", return_from_wall<Real>(convert<Number>(weights_.get(link)[1]), {state[0], state[1]}, f[q]) +
                              refill);
          f[opposite(q)] = rounded_to<Stored>(in);
          gain = gain + (in - state[0]);
          when(now.load_slot >= 0, [&] { exchanged_.set(link, state[0] + in); });
        },
        f, gain);
    if (balances_mass_) gains_.set(number, fma(gain, now.inverse_density, gains_.get(number)));
  }

  /// At the start, the loads are those of plain bounce-back.
  MEANFREE_KERNEL void after(Int number, const Populations<L, Real>& f, bool starts) const {
    comment<On>("Keep what leaves for a body.");
    const auto cell = named("wall_cell", cells_.get(number));
    for_each_link<L>(convert<std::uint32_t>(cell[wall_cell::links]), cell[wall_cell::first_link],
                     [&](auto q, Int link) {
                       const LinkState<Real> state =
                           leave_for_wall<Real>(convert<Number>(weights_.get(link)[0]), f[q], f[opposite(q)]);
                       states_.set(link, {state.out, state.carried});
                       if (starts) exchanged_.set(link, state.out + state.out);
                     });
  }

 private:
  View<On, const wall_cell::Record> cells_;
  View<On, const std::array<float, 2>> weights_;
  View<On, std::array<Number, 2>> states_;
  View<On, Number> exchanged_;
  View<On, Number> gains_;
  View<On, const Number> refills_;
  bool balances_mass_;
};

}  // namespace meanfree::fluid::gpu
