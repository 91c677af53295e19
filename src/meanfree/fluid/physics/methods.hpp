// From the lattice and the collision that a case has chosen to their types.
#pragma once

#include <cstdint>

#include "meanfree/fluid/physics/cumulant.hpp"
#include "meanfree/fluid/physics/trt.hpp"

namespace meanfree::fluid {

enum class Collision : std::uint8_t { bgk, trt, cumulant };

/// A collision with its terms.
template <class Method, Terms With>
struct Collider {
  static constexpr bool has_force = With.force;

  template <class L, class Real>
  MEANFREE_INLINE static void collide(Populations<L, Real>& f, const Relaxation<Real>& fluid,
                                      const Vector<L, Real>& acceleration) {
    Method::template collide<L, With>(f, fluid, acceleration);
  }
};

template <class Method, class Use>
MEANFREE_INLINE auto with_terms(Terms terms, const Use& use) {
  if (terms.eddies)
    return terms.force ? use(Collider<Method, Terms{true, true}>{}) : use(Collider<Method, Terms{false, true}>{});
  return terms.force ? use(Collider<Method, Terms{true, false}>{}) : use(Collider<Method, Terms{}>{});
}

/// Returns `use(collider)`.
template <class Use>
MEANFREE_INLINE auto with_collider(Collision collision, Terms terms, const Use& use) {
  if (collision == Collision::cumulant) return with_terms<Cumulant>(terms, use);
  return with_terms<Trt>(terms, use);
}

/// Returns `use(lattice)`.
template <class Use>
auto with_lattice(int velocities, const Use& use) {
  if (velocities == D2Q9::size) return use(D2Q9{});
  return velocities == D3Q19::size ? use(D3Q19{}) : use(D3Q27{});
}

}  // namespace meanfree::fluid
