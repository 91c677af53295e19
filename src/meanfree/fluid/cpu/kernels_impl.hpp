// Included once for each storage type, by a source file of its own, so that they compile side by side.
#pragma once

#include "meanfree/base/pack.hpp"
#include "meanfree/fluid/cpu/kernels.hpp"
#include "meanfree/fluid/physics/cumulant.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"
#include "meanfree/fluid/physics/trt.hpp"

namespace meanfree::fluid {

template <class Stored, class L>
struct LatticeKernels {
  using Real = ComputedAs<Stored>;
  using Wide = Pack<Real>;

  template <class Method, Terms With>
  [[gnu::flatten]] static void update(Stored* first, const Index* ports, Index length, const Relaxation<Real>& fluid,
                                      const RunForce<Real>& force) {
    const Relaxation<Wide> wide_fluid = fluid.template as<Wide>();
    for (Index x = 0; x < length; x += Wide::lanes) {
      Populations<L, Wide> f;
      unroll<0, L::size>([&](auto q) {
        const Stored* port = first + x + ports[q];
        // The hardware's own prefetching keeps up with the few arrays of a 2D lattice, but not with more.
        if constexpr (L::dimensions == 3) __builtin_prefetch(port + 256 / sizeof(Stored), 0, 2);
        f[opposite(q)] = Wide::load(port);
      });
      Vector<L, Wide> pull{};
      if constexpr (With.force) pull = load(force, x);
      Method::template collide<L, With>(f, wide_fluid, pull);
      store(f, first + x, ports, length - x);
    }
  }

  [[gnu::flatten]] static void read(const Stored* first, const Index* ports, Index length, Real density,
                                    const RunForce<Real>& force, const typename Kernels<Stored>::Moments& moments) {
    for (Index x = 0; x < length; x += Wide::lanes) {
      Populations<L, Wide> f;
      unroll<0, L::size>([&](auto q) { f[q] = Wide::load(first + x + ports[q]); });
      // The collision has added the whole force, and the fluid's velocity includes half of it.
      const auto u = scaled_sum(Wide(-0.5), load(force, x), scaled(Wide(1 / density), fluid::momentum<L>(f)));
      (Wide(1 / density) * excess_density<L>(f)).store(moments[0] + x);
      unroll<0, L::dimensions>([&](auto a) { u[a].store(moments[1 + a] + x); });
    }
  }

  [[gnu::flatten]] static void write(Stored* first, const Index* ports, Index length, Real density,
                                     const typename Kernels<Stored>::Cumulants& cumulants) {
    for (Index x = 0; x < length; x += Wide::lanes) {
      Vector<L, Wide> u;
      Tensor<L, Wide> s;
      for (int a = 0; a < L::dimensions; ++a) {
        u[a] = Wide::load(cumulants[1 + a] + x);
        for (int b = a; b < L::dimensions; ++b) s[a][b] = Wide::load(cumulants[stress_entry(a, b)] + x);
      }
      store(from_cumulants<L>(Wide(density), Wide(density) * Wide::load(cumulants[0] + x), u, s), first + x, ports,
            length - x);
    }
  }

  [[gnu::flatten]] static Real momentum(const Stored* cell, const Index* ports, int axis) {
    return fluid::momentum<L>(load_cell(cell, ports))[axis];
  }

  [[gnu::flatten]] static void extend(const Stored* cell, const Index* ports, Real target, Real drag, int axis,
                                      Real* beyond) {
    Populations<L, Real> f = load_cell(cell, ports);
    extend_beyond_outlet<L>(f, target, drag, axis);
    std::ranges::copy(f, beyond);
  }

  template <class Method>
  static auto choose_update(Terms terms) {
    if (terms.eddies) return terms.force ? update<Method, Terms{true, true}> : update<Method, Terms{false, true}>;
    return terms.force ? update<Method, Terms{true, false}> : update<Method, Terms{}>;
  }

  static Kernels<Stored> choose(const Model& model) {
    const bool is_cumulant = model.collision == Collision::cumulant;
    return {is_cumulant ? choose_update<Cumulant>(model.terms) : choose_update<Trt>(model.terms), read, write, momentum,
            extend};
  }

 private:
  static Vector<L, Wide> load(const RunForce<Real>& force, Index x) {
    Vector<L, Wide> pack;
    unroll<0, L::dimensions>([&](auto a) { pack[a] = Wide::load(force.components[a] + (x & force.mask)); });
    return pack;
  }

  static Populations<L, Real> load_cell(const Stored* cell, const Index* ports) {
    Populations<L, Real> f;
    unroll<0, L::size>([&](auto q) { f[q] = static_cast<Real>(cell[ports[q]]); });
    return f;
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
  if (model.velocities == D2Q9::size) return LatticeKernels<Stored, D2Q9>::choose(model);
  if (model.velocities == D3Q19::size) return LatticeKernels<Stored, D3Q19>::choose(model);
  return LatticeKernels<Stored, D3Q27>::choose(model);
}

}  // namespace meanfree::fluid
