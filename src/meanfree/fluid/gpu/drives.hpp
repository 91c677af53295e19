#pragma once

#include "meanfree/fluid/gpu/faces.hpp"

namespace meanfree::fluid::gpu {

/// Before a step, applies sliding surfaces and openings to the states of their wall links. A thread has one link.
template <class On, class Stored, class L>
struct Drives {
  using Number = ComputedAs<Stored>;
  using Real = Scalar<On, Number>;
  using Int = Scalar<On, Index>;

  View<On, const drive::Record> drives;
  View<On, const Number> pushes;
  View<On, Number> earlier;
  View<On, const Stored> beyond;
  View<On, std::array<Number, 2>> states;

  MEANFREE_KERNEL void operator()(Int thread, const Tick<Int, Real>& now) const {
    const auto record = named("link kind source", drives.get(thread));
    const Int source = record[drive::source];
    const Relaxation<Real> fluid{.density = now.density, .inverse_density = now.inverse_density};
    const auto push = [&] { return named("push", pushes.get(source + row_of(pushes, earlier.size(), now))); };
    const auto state = named("out carried", states.get(record[drive::link]));
    const auto set = [&](const LinkState<Real>& next) { states.set(record[drive::link], {next.out, next.carried}); };
    if (pushes.size() > 0) {
      when(record[drive::kind] == Index{drive::slides},
           [&] { set(slide<Real>({state[0], state[1]}, push(), now.step == 1, fluid)); });
      when(record[drive::kind] == Index{drive::passes_flow}, [&] {
        Real before = named("a_step_ago", earlier.get(source));
        set(open_to<Real>(return_through_face<Real>(state[0], push(), before, now.step == 1, fluid)));
        earlier.set(source, before);
      });
    }
    if (beyond.size() > 0) {
      when(record[drive::kind] == Index{drive::holds_pressure},
           [&] { set(open_to<Real>(beyond.get(source + ((now.step - 1) & 1) * L::size))); });
    }
  }
};

}  // namespace meanfree::fluid::gpu
