// What the cell beyond an outlet sends into the domain.
#pragma once

#include "meanfree/device/recordable.hpp"
#include "meanfree/fluid/physics/moments.hpp"

namespace meanfree::fluid {

/// Fluid that enters through an outlet at its static pressure brings energy with it, and so feeds its own growth.
/// Past the speed `allowed`, it pays for that as if it came from rest. This is the excess density of that pressure.
template <class Real>
MEANFREE_INLINE Real backflow_pressure(Real outflow, Real allowed) {
  const Real inflow = max(-outflow, allowed);
  return Real(-1.5) * fma(inflow, inflow, -(allowed * allowed));
}

/// Nor does it bring momentum along the face. This share of the cell's, taken from the cell beyond, cancels that.
template <class Real>
MEANFREE_INLINE Real backflow_drag(Real outflow, Real allowed) {
  return Real(6) * max(-outflow - allowed, Real(0));
}

/// An outlet lets a sound wave pass if its pressure follows the wave's own, p = density * sound speed * u.
/// This is that excess density over the reference one, for the part of the outward velocity that differs from its
/// recent mean. `memory` is the share of the difference that the mean takes up in a step.
template <class Real>
MEANFREE_INLINE Real outgoing_wave(Real outflow, Real& mean, Real memory) {
  const Real wave = outflow - mean;
  mean = fma(memory, wave, mean);
  return Real(1 / sound_speed) * wave;
}

/// What holds for all cells of an outlet during a round.
template <class Real>
struct OutletRule {
  std::array<Real, 3> normal;  ///< Outward.
  Real memory;                 ///< Of each cell's mean outflow.
  Real absorbs;                ///< 1 if it lets sound leave, else 0.
  Real supply;                 ///< The inflow that is free, over the mean outflow.
  Real face_mean;              ///< Of the cells' means.
  Real is_disc;                ///< 1 for an opening, and 0 for a face.

  using Numbers = std::array<Real, 8>;
  Numbers numbers() const { return {normal[0], normal[1], normal[2], memory, absorbs, supply, face_mean, is_disc}; }
  MEANFREE_INLINE static OutletRule of(const Numbers& n) { return {{n[0], n[1], n[2]}, n[3], n[4], n[5], n[6], n[7]}; }
};

/// What all outlets share in a step.
template <class Real>
struct Outflow {
  Real commanded;   ///< The outflow per cell that balances the inlets. It is no sound.
  Real joint_wave;  ///< The excess density of the wave that passes all outlets together.
};

/// The cell beyond a face sends what the last cell sends, at the density that makes `target` the mean of the two (Guo,
/// Zheng and Shi 2002). So a developed flow leaves undisturbed.
template <class L, class Real>
MEANFREE_INLINE void copy_beyond_face(Populations<L, Real>& f, Real target, const Vector<L, Real>& slowing) {
  const Real shortfall = named("shortfall", target - excess_density<L>(f));
  unroll<1, L::size>(
      [&](auto q) { f[q] = fma(Real(2 * weight(L::size, q)), fma(Real(1.5), along<q>(slowing), shortfall), f[q]); });
}

/// Behind a tilted disc no cell is in line with the last one, and any error in a copied velocity would be a pressure as
/// large as that of sound. Anti-bounce-back needs no such cell: in = -out + twice the even part of the equilibrium
/// (Ginzburg et al. 2008). Alone it lets the fluid slip along the disc, and so spread out, which `slowing` prevents.
template <class L, class Real>
MEANFREE_INLINE void reflect_at_disc(Populations<L, Real>& f, Real target, const Vector<L, Real>& slowing,
                                     const Vector<L, Real>& normal, Real momentum_flux) {
  unroll<1, L::size, 2>([&](auto q) {
    const Real even = fma(momentum_flux, fma(Real(4.5) * along<q>(normal), along<q>(normal), Real(-1.5)), target);
    const Real odd = Real(1.5) * along<q>(slowing);
    const Real out = f[q];
    f[q] = fma(Real(2 * weight(L::size, q)), even + odd, -f[opposite(q)]);
    f[opposite(q)] = fma(Real(2 * weight(L::size, q)), even - odd, -out);
  });
}

/// Turns the populations of the last cell into those that come from beyond, where the wanted `excess` holds. `mean` is
/// the cell's mean outflow beyond the commanded one, which is first set if `starts`.
template <class L, class Real>
MEANFREE_INLINE void extend_beyond_outlet(Populations<L, Real>& f, Real density, Real excess, Real& mean, bool starts,
                                          const OutletRule<Real>& outlet, const Outflow<Real>& all) {
  const Vector<L, Real> j = momentum<L>(f);
  Vector<L, Real> normal;
  unroll<0, L::dimensions>([&](auto a) { normal[a] = outlet.normal[a]; });
  const Real outward = dot(normal, j);
  const Real outflow = named("outflow", outward / density);
  if (starts) mean = outflow - all.commanded;
  const Real wave = outgoing_wave(outflow - all.commanded, mean, outlet.memory) + all.joint_wave;

  const Real allowed = max(outlet.supply * (outlet.face_mean + all.commanded), Real(0));
  const Real target = excess + backflow_pressure(outflow, allowed) + outlet.absorbs * wave;
  const Vector<L, Real> slowing =
      scaled(-max(backflow_drag(outflow, allowed), outlet.is_disc), scaled_sum(-outward, normal, j));
  when(outlet.is_disc == Real(0), [&] { copy_beyond_face<L>(f, density * target, slowing); }, f);
  when(
      outlet.is_disc > Real(0), [&] { reflect_at_disc<L>(f, density * target, slowing, normal, outward * outflow); },
      f);
}

}  // namespace meanfree::fluid
