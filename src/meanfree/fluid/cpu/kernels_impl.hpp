// Included once for each storage type, by a source file of its own, so that they compile side by side.
#pragma once

#include "meanfree/base/hash.hpp"
#include "meanfree/base/pack.hpp"
#include "meanfree/device/recordable.hpp"
#include "meanfree/fluid/cpu/kernels.hpp"

namespace meanfree::fluid {

template <class Stored, class L>
struct LatticeKernels {
  using Real = ComputedAs<Stored>;
  using Wide = Pack<Real>;

  template <class Method>
  [[gnu::flatten]] static void update(Stored* first, const Index* ports, Index length, const Relaxation<Real>& fluid,
                                      const RunForce<Real>& force) {
    const Relaxation<Wide> wide_fluid = fluid.template as<Wide>();
    for (Index x = 0; x < length; x += Wide::lanes) {
      Populations<L, Wide> f;
      unroll<0, L::size>([&](auto q) {
        const Stored* port = first + x + ports[q];
        // The hardware's own prefetching keeps up with the few arrays of a 2D lattice, but not with more.
        if constexpr (L::dimensions == 3) __builtin_prefetch(reinterpret_cast<const char*>(port) + 256, 0, 2);
        f[opposite(q)] = Wide::load(port);
      });
      Vector<L, Wide> pull{};
      if constexpr (Method::has_force) pull = load(force, x);
      Method::template collide<L>(f, wide_fluid, pull);
      store(f, first + x, ports, length - x);
    }
  }

  [[gnu::flatten]] static void read(const Stored* first, const Index* ports, Index length, Real density,
                                    const RunForce<Real>& force, const typename Kernels<Stored>::Moments& moments) {
    for (Index x = 0; x < length; x += Wide::lanes) {
      Populations<L, Wide> f;
      unroll<0, L::size>([&](auto q) { f[q] = Wide::load(first + x + ports[q]); });
      const Observed<Wide> state = observe<L>(f, Wide(1 / density), load(force, x));
      unroll<0, 1 + L::dimensions>([&](auto i) { state[i].store(moments[i] + x); });
    }
  }

  [[gnu::flatten]] static void write(Stored* first, const Index* ports, Index length, Real density,
                                     const typename Kernels<Stored>::Cumulants& cumulants) {
    for (Index x = 0; x < length; x += Wide::lanes) {
      const auto cumulant = [&](int i) { return Wide::load(cumulants[i] + x); };
      store(populations_with<L>(Wide(density), cumulant), first + x, ports, length - x);
    }
  }

  [[gnu::flatten]] static void extend(const Stored* cell, const Index* ports, Real density, Real excess, Real& mean,
                                      bool starts, const OutletRule<Real>& outlet, const Outflow<Real>& all,
                                      Real* beyond) {
    Populations<L, Real> f;
    unroll<0, L::size>([&](auto q) { f[q] = cell[ports[q]]; });
    extend_beyond_outlet<L>(f, density, excess, mean, starts, outlet, all);
    std::ranges::copy(f, beyond);
  }

  [[gnu::flatten]] static std::uint64_t hash(const Stored* first, const Index* ports, Index length, Index number) {
    std::uint64_t sum = 0;
    for (Index x = 0; x < length; ++x) {
      sum += hash_item<L::size, std::uint64_t>(number + x, [&](int q) { return bits_of(Real(first[x + ports[q]])); });
    }
    return sum;
  }

  static Kernels<Stored> choose(const Model& model) {
    const auto update_with = []<class Method>(Method) { return &update<Method>; };
    return {with_collider(model.collision, model.terms, update_with), read, write, extend, hash};
  }

 private:
  static Vector<L, Wide> load(const RunForce<Real>& force, Index x) {
    Vector<L, Wide> pack;
    unroll<0, L::dimensions>([&](auto a) { pack[a] = Wide::load(force.components[a] + (x & force.mask)); });
    return pack;
  }

  static void store(const Populations<L, Wide>& f, Stored* cells, const Index* ports, Index count) {
    if (count >= Wide::lanes) [[likely]] {
      unroll<0, L::size>([&](auto q) { f[q].store(cells + ports[q]); });
    } else {
      unroll<0, L::size>([&](auto q) { f[q].store_first(cells + ports[q], count); });
    }
  }
};

template <class Stored>
Kernels<Stored> choose_kernels(const Model& model) {
  return with_lattice(model.velocities, [&]<class L>(L) { return LatticeKernels<Stored, L>::choose(model); });
}

}  // namespace meanfree::fluid
