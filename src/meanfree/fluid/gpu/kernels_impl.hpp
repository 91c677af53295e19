// Included once for each storage type, by a kernel source of its own, so that they compile side by side.
#pragma once

#include "meanfree/device/chunk_sums.hpp"
#include "meanfree/fluid/gpu/drives.hpp"
#include "meanfree/fluid/gpu/readings.hpp"
#include "meanfree/fluid/gpu/step.hpp"

namespace meanfree::fluid::gpu {

template <class L, class On, class Stored>
Kernels<ComputedAs<Stored>> bind_on_lattice(On& on, State<Stored>& state) {
  using Real = ComputedAs<Stored>;
  using Now = Tick<Index, Real>;
  constexpr Index threads = 128;
  const Cells<On, Stored, L> cells(state);
  const Step<On, Stored, L> step{cells,
                                 state.tasks,
                                 state.listed_cells,
                                 state.listed_links,
                                 Faces<On, Stored, L>(state),
                                 Walls<On, Stored, L>(state)};

  Kernels<Real> kernels;
  kernels.initialise =
      bind_kernel<Now>(on, "initialise", threads, Initialise<On, Stored, L>{cells, state.pieces, state.cumulants});
  if (state.listed_cells.size() > 0) {
    kernels.start_links = bind_kernel<Now>(on, "initialise boundaries", threads, StartLinks<On, Stored, L>{step});
  }
  if (state.drives.size() > 0) {
    kernels.drive = bind_kernel<Now>(
        on, "surfaces and openings", threads,
        Drives<On, Stored, L>{state.drives, state.pushes, state.earlier, state.beyond, state.wall_states});
  }
  kernels.step = bind_kernel<Now>(on, "collide and stream", threads, step);
  kernels.observe =
      bind_kernel<Now>(on, "moments", threads, Observe<On, Stored, L>{cells, state.pieces, state.observed});
  // OpenCL would compile these for runs that never use them.
  kernels.read = [&on, &state, cells] {
    return bind_kernel<Now>(on, "read populations", threads,
                            ReadPopulations<On, Stored, L>{cells, state.pieces, state.staged});
  };
  kernels.write = [&on, &state, cells] {
    return bind_kernel<Now>(on, "write populations", threads,
                            WritePopulations<On, Stored, L>{cells, state.pieces, state.staged});
  };
  kernels.survey = bind_sums<Now, 1>(on, "survey", state.survey, SurveyTerm<On, Stored, L>{{}, cells});
  kernels.hash = bind_sums<Now>(on, "hash", state.hash, HashTerm<On, Stored, L>{{}, cells, state.places});
  if (state.contacts.size() > 0) {
    kernels.loads = bind_sums<Now>(on, "loads on bodies", state.loads,
                                   LoadTerm<On, Real, L>{state.contacts, state.wall_cells, state.exchanged});
  }
  if (state.closed_cells.size() > 0) {
    kernels.gains =
        bind_sums<Now>(on, "mass gained at walls", state.gain_sums, GainTerm<On>{{}, state.closed_cells, state.gains});
  }
  return kernels;
}

template <class On, class Stored>
Kernels<ComputedAs<Stored>> bind_kernels(On& on, State<Stored>& state) {
  return with_lattice(state.constants.velocities,
                      [&](auto lattice) { return bind_on_lattice<decltype(lattice)>(on, state); });
}

}  // namespace meanfree::fluid::gpu
