#pragma once

#include <numeric>

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/cpu/kernels.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// Applies moving walls, inlets and outlets around the update of a run.
///
/// An absorbing outlet takes for sound whatever differs from the recent mean outflow. Each cell's own mean is
/// short, so that wakes and profiles can pass. The mean of the whole face is long, so that the domain's slowest
/// wave leaves too. Changes that the inlets command are no sound, and are taken out first.
template <class Stored>
class OpenFaces {
  using Real = ComputedAs<Stored>;

 public:
  OpenFaces(const Problem& problem, const Kernels<Stored>& kernels)
      : links_(problem.faces), kernels_(kernels), velocities_(problem.model.velocities) {
    // A population meets a face half-way through a step. An outlet prepares the step after its own.
    for (const FaceFormula& formula : links_.push_formulas) pushes_.emplace_back(formula, problem.model.clock, 0.5);
    for (const FaceLinks::Outlet& outlet : links_.outlets) {
      const std::size_t count = outlet.excess.points.size();
      const auto crossing = [&](double cells) { return cells / sound_speed; };
      const double length = static_cast<double>(problem.map.grid().cells[axis_of(outlet.face)]);
      const double width = std::pow(static_cast<double>(count), 1.0 / (problem.map.grid().dimensions - 1));
      const double short_time = std::max(crossing(std::min(width, 3.6 * length)), 4.0 * round_steps);
      outlets_.push_back(
          {.excess = {outlet.excess, problem.model.clock, 0},
           .face = outlet.face,
           .absorbs = problem.model.absorbs[outlet.face],
           .cell_memory = static_cast<Real>(1 / short_time),
           .face_memory = round_steps / std::max<double>(crossing(3.6 * length) - short_time, round_steps),
           .cell_means = std::vector<Real>(count),
           .beyond = std::vector<Real>(2 * count * velocities_)});
    }
    command({0, 1});
  }

  /// Before a pass over these steps.
  void prepare(Range steps) {
    std::vector<FaceValues<Real>*> varying;
    for (auto& values : pushes_) {
      if (values.varies()) varying.push_back(&values);
    }
    for (Outlet& outlet : outlets_) {
      if (outlet.excess.varies()) varying.push_back(&outlet.excess);
    }
    cpu::parallel_for(std::ssize(varying), [&](Index i) { varying[i]->tabulate(steps); });
    command(steps);
  }

  /// `density` is that of the populations, here and in `after`.
  void before(Index run, Index step, Real density, Stored* first, const Index* ports) const {
    for (const FaceLinks::Push& push : links_.pushes[run]) {
      Stored* bounced = first + push.x + ports[push.q];
      const Real* values = pushes_[push.formula].at(step) + push.first;
      for (int i = 0; i < push.count; ++i)
        bounced[i] = static_cast<Stored>(fma(density, values[i], static_cast<Real>(bounced[i])));
    }
    for (const FaceLinks::OutletLink& link : links_.outlet_links[run]) {
      const Real value = outlets_[link.outlet].beyond[place(link.source, step - 1) + link.source_q];
      first[link.x + ports[link.q]] = static_cast<Stored>(value);
    }
  }

  void after(Index run, Index step, Real density, const Stored* first, const Index* ports) {
    for (const FaceLinks::OutletCell& cell : links_.outlet_cells[run]) {
      Outlet& outlet = outlets_[cell.outlet];
      Real target = outlet.excess.at(step)[cell.number];
      if (outlet.absorbs) {
        const Real outflow = static_cast<Real>(outward_sign(outlet.face)) *
                                 kernels_.momentum(first + cell.x, ports, axis_of(outlet.face)) / density -
                             commanded_[step - first_step_];
        Real& mean = outlet.cell_means[cell.number];
        if (step == 0) mean = outflow;
        target += outgoing_wave(outflow, mean, outlet.cell_memory) + outlet.slow_wave;
      }
      kernels_.extend(first + cell.x, ports, density * target, &outlet.beyond[place(cell.number, step)]);
    }
  }

  /// At step 0 and at the end of each round.
  void average_outflow(Index step) {
    for (Outlet& outlet : outlets_) {
      if (!outlet.absorbs) continue;
      const std::vector<Real>& means = outlet.cell_means;
      const double outflow = std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(means.size());
      if (step == 0) outlet.face_mean = outflow;
      outlet.slow_wave = static_cast<Real>(outgoing_wave(outflow, outlet.face_mean, outlet.face_memory));
    }
  }

 private:
  struct Outlet {
    FaceValues<Real> excess;
    int face;
    bool absorbs;
    Real cell_memory;
    double face_memory;
    std::vector<Real> cell_means;
    std::vector<Real> beyond;  ///< Two sets for each cell, since a neighbour may be a step ahead.
    double face_mean = 0;
    Real slow_wave = 0;
  };

  Index place(Index cell, Index step) const { return (2 * cell + step % 2) * velocities_; }

  /// The outflow per cell that balances the inlets. Only a single outlet knows its share.
  void command(Range steps) {
    first_step_ = steps.begin;
    commanded_.assign(steps.size(), 0);
    for (Index step = steps.begin; outlets_.size() == 1 && step < steps.end; ++step) {
      double inflow = 0;
      for (const auto& values : pushes_) inflow += values.sum(step);
      commanded_[step - steps.begin] = static_cast<Real>(inflow / static_cast<double>(outlets_[0].cell_means.size()));
    }
  }

  const FaceLinks& links_;
  Kernels<Stored> kernels_;
  Index velocities_;
  std::vector<FaceValues<Real>> pushes_;
  std::vector<Outlet> outlets_;
  Index first_step_ = 0;
  std::vector<Real> commanded_;
};

}  // namespace meanfree::fluid
