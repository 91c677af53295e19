#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"
#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid {

/// Applies moving walls and inlets before the update of a run.
template <class Stored>
class MovingFaces {
  using Real = ComputedAs<Stored>;

 public:
  explicit MovingFaces(const Problem& problem) : links_(problem.faces) {
    for (const FaceLinks::PushFormula& formula : links_.push_formulas) {
      // A population meets the face half-way through a step.
      pushes_.emplace_back(formula, problem.model.clock, 0.5);
      earlier_.emplace_back(formula.crosses_face ? formula.points.size() : 0);
    }
  }

  /// Before a pass over these steps.
  void prepare(Range steps) {
    const bool varies = std::ranges::any_of(pushes_, &FaceValues<Real>::varies);
    cpu::parallel_for(varies ? std::ssize(pushes_) : 0, [&](Index i) { pushes_[i].tabulate(steps); });
  }

  /// The mass that enters in a prepared step.
  double inflow(Index step) const {
    double sum = 0;
    for (const FaceValues<Real>& values : pushes_) sum += values.sum(step);
    return sum;
  }

  void before(Index run, Index step, const Relaxation<Real>& fluid, Stored* first, const Index* ports) {
    for (const FaceLinks::Push& push : links_.pushes[run]) {
      Stored* bounced = first + push.x + ports[push.q];
      const Real* values = pushes_[push.formula].at(step) + push.first;
      const Real density = fluid.density;
      if (earlier_[push.formula].empty()) {
        for (int i = 0; i < push.count; ++i) {
          bounced[i] = static_cast<Stored>(fma(density, values[i], Real(bounced[i])));
        }
        continue;
      }
      Real* earlier = earlier_[push.formula].data() + push.first;
      for (int i = 0; i < push.count; ++i) {
        const Real out = Real(bounced[i]) * fluid.inverse_density;
        if (step == 1) earlier[i] = out;
        bounced[i] = static_cast<Stored>(fma(density, values[i] + damp_alternation(out, earlier[i]), Real(bounced[i])));
      }
    }
  }

 private:
  const FaceLinks& links_;
  std::vector<FaceValues<Real>> pushes_;
  std::vector<std::vector<Real>> earlier_;  ///< What left along each link a step ago.
};

}  // namespace meanfree::fluid
