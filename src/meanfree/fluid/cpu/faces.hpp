#pragma once

#include "meanfree/fluid/cpu/kernels.hpp"
#include "meanfree/fluid/face_control.hpp"

namespace meanfree::fluid {

/// Applies moving walls, inlets and outlets around the update of a run.
template <class Stored>
class Faces {
  using Real = ComputedAs<Stored>;

 public:
  Faces(const Problem& problem, const Kernels<Stored>& kernels)
      : links_(problem.faces),
        control_(problem),
        extend_(kernels.extend),
        velocities_(problem.model.velocities),
        cell_means_(links_.outlet_cells.size()),
        beyond_(2 * cell_means_.size() * velocities_) {
    for (const FaceLinks::PushFormula& formula : links_.push_formulas) {
      earlier_.emplace_back(formula.crosses_face ? formula.points.size() : 0);
    }
  }

  FaceControl<Real>& control() { return control_; }
  void average_outflow(Index step) { control_.average_outflow(step, cell_means_); }

  void before(Index run, Index step, const Relaxation<Real>& relaxation, Stored* first, const Index* ports) {
    for (const FaceLinks::Push& push : links_.pushes[run]) {
      // No store can change a copy, so the loops vectorise.
      const Relaxation<Real> fluid = relaxation;
      Stored* bounced = first + push.x + ports[push.q];
      const Real* values = control_.pushes()[push.formula].at(step) + push.first;
      if (earlier_[push.formula].empty()) {
        for (int i = 0; i < push.count; ++i) bounced[i] = Stored(return_from_face<Real>(bounced[i], values[i], fluid));
        continue;
      }
      Real* earlier = earlier_[push.formula].data() + push.first;
      for (int i = 0; i < push.count; ++i) {
        bounced[i] = Stored(return_through_face<Real>(bounced[i], values[i], earlier[i], step == 1, fluid));
      }
    }
    for (const FaceLinks::OutletLink& link : links_.outlet_links[run]) {
      first[link.x + ports[link.q]] = Stored(beyond_[place(link.source, step - 1) + link.source_q]);
    }
  }

  /// Applies sliding surfaces and openings to the states of the wall links.
  void drive(Index run, Index step, const Relaxation<Real>& fluid, LinkState<Real>* states) {
    for (const FaceLinks::Drive& drive : links_.drives[run]) {
      LinkState<Real>& state = states[drive.link];
      if (drive.formula == FaceLinks::Drive::outlet) {
        state = open_to(rounded_to<Stored>(beyond_[place(drive.source, step - 1) + drive.source_q]));
        continue;
      }
      const Real push = control_.pushes()[drive.formula].at(step)[drive.source];
      std::vector<Real>& earlier = earlier_[drive.formula];
      state = earlier.empty() ? slide(state, push, step == 1, fluid)
                              : open_to(return_through_face(state.out, push, earlier[drive.source], step == 1, fluid));
    }
  }

  /// `density` is that of the populations.
  void after(Index run, Index step, Real density, const Stored* first, const Index* ports) {
    for (const FaceLinks::OutletCell& cell : links_.outlet_cells[run]) {
      const Real excess =
          control_.excesses()[cell.outlet].at(step)[cell.number - links_.outlets[cell.outlet].cells.begin];
      extend_(first + cell.x, ports, density, excess, cell_means_[cell.number], step == 0,
              control_.rules()[cell.outlet], control_.outflow(step), &beyond_[place(cell.number, step)]);
    }
  }

  /// Calls `visit(number)` for the states after `step`, in the engine's order.
  template <class Visit>
  void for_each_state(Index step, const Visit& visit) {
    for (const auto& [row, formula, count, first] : links_.states.all()) {
      const bool is_outlet = formula == FaceLinks::State::outlet;
      visit(is_outlet ? cell_means_[first] : earlier_[formula][first]);
      std::for_each_n(is_outlet ? &beyond_[place(first, step)] + 1 : &earlier_[formula][first] + 1, count - 1, visit);
    }
  }

 private:
  Index place(Index cell, Index step) const { return (2 * cell + step % 2) * velocities_; }

  const FaceLinks& links_;
  FaceControl<Real> control_;
  decltype(Kernels<Stored>::extend) extend_;
  Index velocities_;
  std::vector<std::vector<Real>> earlier_;  ///< What left along each link a step ago.
  std::vector<Real> cell_means_;
  std::vector<Real> beyond_;  ///< Two sets for each outlet cell, since a neighbour may be a step ahead.
};

}  // namespace meanfree::fluid
