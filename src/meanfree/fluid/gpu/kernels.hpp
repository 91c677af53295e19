#pragma once

#include "meanfree/device/bound_kernel.hpp"
#include "meanfree/fluid/gpu/state.hpp"

namespace meanfree::fluid::gpu {

/// What changes from step to step: the argument of every kernel.
template <class Int, class Real>
struct Tick {
  Int step;
  Int pass_step;  ///< Counted from 0 in the pass.
  Int load_slot;  ///< Where the step's loads go, or -1 if they are not wanted.
  Real density;
  Real inverse_density;
  Real next_density;
  Real inverse_next_density;
  Real gain;
  std::array<Real, 3> acceleration;  ///< Along the axes where all cells have the same.
  Real commanded;
  Real joint_wave;

  template <class F>
  auto map(const F& f) const {
    return Tick<decltype(f("", step)), decltype(f("", gain))>{
        f("step", step),
        f("pass_step", pass_step),
        f("load_slot", load_slot),
        f("density", density),
        f("inverse_density", inverse_density),
        f("next_density", next_density),
        f("inverse_next_density", inverse_next_density),
        f("gain", gain),
        {f("acceleration_x", acceleration[0]), f("acceleration_y", acceleration[1]),
         f("acceleration_z", acceleration[2])},
        f("commanded", commanded),
        f("joint_wave", joint_wave)};
  }
};

/// Those that a case has no use for are empty. The counts are of threads, or of chunks for the last four.
template <class Real>
struct Kernels {
  using Kernel = BoundKernel<Tick<Index, Real>>;

  Kernel initialise;             ///< The pieces, from their cumulants.
  Kernel observe;                ///< The pieces.
  Kernel start_links;            ///< Of the listed cells.
  Kernel drive;                  ///< The drives.
  Kernel step;                   ///< The tasks.
  std::function<Kernel()> read;  ///< These two bind a kernel between the pieces and the staged populations.
  std::function<Kernel()> write;
  Kernel survey;
  Kernel hash;
  Kernel loads;
  Kernel gains;
};

template <class On, class Stored>
Kernels<ComputedAs<Stored>> bind_kernels(On& on, State<Stored>& state);

}  // namespace meanfree::fluid::gpu
