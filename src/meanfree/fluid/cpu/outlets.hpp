#pragma once

#include <numeric>

#include "meanfree/fluid/cpu/kernels.hpp"
#include "meanfree/fluid/cpu/moving_faces.hpp"

namespace meanfree::fluid {

/// Applies outlets around the update of a run.
///
/// An absorbing outlet takes for sound whatever differs from the recent mean outflow. Each cell's own mean is
/// short, so that wakes and profiles can pass. The mean over all outlets is long, so that the domain's slowest wave
/// leaves too. Changes that the inlets command are no sound, and are taken out first.
///
/// Where an inflow has a choice of outlets, any resistance steers it. Then there is only a very short mean, which
/// takes a tenth of the slowest wave at each reflection.
template <class Stored>
class Outlets {
  using Real = ComputedAs<Stored>;

 public:
  Outlets(const Problem& problem, const Kernels<Stored>& kernels, const MovingFaces<Stored>& inlets)
      : links_(problem.faces), kernels_(kernels), inlets_(inlets), velocities_(problem.model.velocities) {
    const Grid& grid = problem.map.grid();
    is_shared_ = links_.outlets.size() > 1 && problem.settings.count(FaceKind::inlet) > 0;
    may_supply_ = problem.model.forecast.is_pressure_driven || links_.outlets.size() == 1;
    for (const FaceLinks::Outlet& outlet : links_.outlets) {
      const std::size_t count = outlet.excess.points.size();
      // The first is the shortest mean that does not ring with a wave of four domain lengths.
      const double long_time = 3.6 * static_cast<double>(grid.cells[axis_of(outlet.face)]) / sound_speed;
      const double width = std::pow(static_cast<double>(count), 1.0 / (grid.dimensions - 1));
      const double crossing = std::min(width / sound_speed, long_time / 4);
      const double short_time = is_shared_ ? std::max(crossing / 10, 4.0) : std::max(crossing, 4.0 * round_steps);
      joint_memory_ = std::min(joint_memory_, round_steps / std::max<double>(long_time - short_time, round_steps));
      // An outlet prepares the step after its own, so its values have no delay.
      outlets_.push_back({.excess = {outlet.excess, problem.model.clock, 0},
                          .face = outlet.face,
                          .absorbs = problem.model.absorbs[outlet.face],
                          .cell_memory = static_cast<Real>(1 / short_time),
                          .cell_means = std::vector<Real>(count),
                          .beyond = std::vector<Real>(2 * count * velocities_)});
    }
    prepare({0, 1});
  }

  /// Before a pass over these steps, and after the inlets' turn.
  void prepare(Range steps) {
    for (Outlet& outlet : outlets_) outlet.excess.tabulate(steps);
    first_step_ = steps.begin;
    commanded_.clear();
    for (Index step = steps.begin; !outlets_.empty() && step < steps.end; ++step) {
      commanded_.push_back(
          static_cast<Real>((is_shared_ ? 0 : inlets_.inflow(step)) / static_cast<double>(links_.outlet_cells.size())));
    }
  }

  void before(Index run, Index step, Stored* first, const Index* ports) const {
    for (const FaceLinks::OutletLink& link : links_.outlet_links[run]) {
      const Real value = outlets_[link.outlet].beyond[place(link.source, step - 1) + link.source_q];
      first[link.x + ports[link.q]] = static_cast<Stored>(value);
    }
  }

  /// `density` is that of the populations.
  void after(Index run, Index step, Real density, const Stored* first, const Index* ports) {
    for (const FaceLinks::OutletCell& cell : links_.outlet_cells[run]) {
      Outlet& outlet = outlets_[cell.outlet];
      const Real commanded = commanded_[step - first_step_];
      const Real outflow = static_cast<Real>(outward_sign(outlet.face)) *
                           kernels_.momentum(first + cell.x, ports, axis_of(outlet.face)) / density;
      Real& mean = outlet.cell_means[cell.number];
      if (step == 0) mean = outflow - commanded;
      const Real wave = outgoing_wave(outflow - commanded, mean, outlet.cell_memory) + joint_wave_;

      // Where an outlet supplies the flow, a developed profile may enter freely. Its peak is up to 2.1 times its mean.
      const Real allowed = may_supply_ ? max(Real(-2.5) * (outlet.face_mean + commanded), Real(0)) : 0;
      const Real target =
          outlet.excess.at(step)[cell.number] + backflow_pressure(outflow, allowed) + (outlet.absorbs ? wave : 0);
      kernels_.extend(first + cell.x, ports, density * target, backflow_drag(outflow, allowed), axis_of(outlet.face),
                      &outlet.beyond[place(cell.number, step)]);
    }
  }

  /// At step 0 and at the end of each round.
  void average_outflow(Index step) {
    double outflow = 0;
    for (Outlet& outlet : outlets_) {
      const double sum = std::accumulate(outlet.cell_means.begin(), outlet.cell_means.end(), 0.0);
      outlet.face_mean = static_cast<Real>(sum / static_cast<double>(outlet.cell_means.size()));
      outflow += sum / static_cast<double>(links_.outlet_cells.size());
    }
    if (is_shared_) return;
    if (step == 0) joint_mean_ = outflow;
    joint_wave_ = static_cast<Real>(outgoing_wave(outflow, joint_mean_, joint_memory_));
  }

 private:
  struct Outlet {
    FaceValues<Real> excess;
    int face;
    bool absorbs;
    Real cell_memory;
    std::vector<Real> cell_means;
    std::vector<Real> beyond;  ///< Two sets for each cell, since a neighbour may be a step ahead.
    Real face_mean = 0;
  };

  Index place(Index cell, Index step) const { return (2 * cell + step % 2) * velocities_; }

  const FaceLinks& links_;
  Kernels<Stored> kernels_;
  const MovingFaces<Stored>& inlets_;
  Index velocities_;
  bool is_shared_ = false;
  bool may_supply_ = false;
  std::vector<Outlet> outlets_;
  Index first_step_ = 0;
  std::vector<Real> commanded_;  ///< For each step of the pass, the outflow per cell that balances the inlets.
  double joint_memory_ = 1;
  double joint_mean_ = 0;
  Real joint_wave_ = 0;
};

}  // namespace meanfree::fluid
