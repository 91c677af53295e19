#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/fluid/engine.hpp"
#include "meanfree/fluid/mass_balance.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"

namespace meanfree::fluid {

/// Applies the links to bodies around the update of a run, and sums the momentum that they exchange.
template <class Stored>
class Walls {
  using Real = ComputedAs<Stored>;

 public:
  explicit Walls(const Problem& problem)
      : problem_(problem),
        balance_(problem),
        states_(problem.walls.links.size()),
        gains_(problem.walls.patches.size()),
        refills_(problem.drainage.compartments().count()) {
    for (int q = 0; q < most_velocities; ++q) directions_[q] = Point(link_offset(q));
  }

  /// What a patch takes: its force, and that force's y and z parts weighted by x within the run.
  struct PatchLoad {
    Point force;
    std::array<double, 2> weighted{};
  };

  /// If `loads` is not null, it gets an entry for each patch of the run, at the patch's number.
  void before(Index run, const Relaxation<Real>& fluid, Stored* first, const Index* ports, PatchLoad* loads) {
    const Range patches = problem_.walls.patches.range(run);
    for (Index p = patches.begin; p < patches.end; ++p) {
      const WallLinks::Patch& patch = problem_.walls.patches.all()[p];
      const Real refill = fluid.density * refills_[patch.compartment];
      Real gain = 0;
      const auto bring_back = [&](const WallLinks::Link& link, const LinkState<Real>& state) {
        const Real in =
            return_from_wall<Real>(link.weights.behind, state, first[link.x + ports[link.behind_q]]) + refill;
        gain += in - state.out;
        return Real(first[link.x + ports[link.q]] = Stored(in));
      };
      if (loads != nullptr) {
        loads[p] = exchange(p, bring_back);
      } else {
        for (Index i = patch.links.begin; i < patch.links.end; ++i) bring_back(problem_.walls.links[i], states_[i]);
      }
      gains_[p] += gain * fluid.inverse_density;
    }
  }

  /// At the end of each round.
  void balance_mass() {
    std::vector<double> gains(refills_.size());
    for (std::size_t p = 0; const WallLinks::Patch& patch : problem_.walls.patches.all()) {
      gains[patch.compartment] += gains_[p++];
    }
    refills_ = balance_.refills<Real>(gains);
  }

  void after(Index run, const Stored* first, const Index* ports) {
    for (const WallLinks::Patch& patch : problem_.walls.patches[run]) {
      for (Index i = patch.links.begin; i < patch.links.end; ++i) {
        const WallLinks::Link& link = problem_.walls.links[i];
        states_[i] = leave_for_wall<Real>(link.weights.back, first[link.x + ports[link.q]],
                                          first[link.x + ports[opposite_[link.q]]]);
      }
    }
  }

  /// The load on each body, from those that all patches took from populations of this density.
  std::vector<Load> total(const PatchLoad* loads, double density) const {
    std::vector<Load> bodies(problem_.map.bodies().size());
    for (const WallLinks::Patch& patch : problem_.walls.patches.all()) {
      const Run& run = problem_.layout.run(patch.run);
      const PatchLoad& load = *loads++;
      Load& body = bodies[patch.material - 1];
      body.force += load.force;
      body.moment += cross(Point(problem_.map.grid().cell_at(run.x, run.row)), load.force);
      body.moment += Point{0, -load.weighted[1], load.weighted[0]};
    }
    for (Load& body : bodies) body = {body.force / density, body.moment / density};
    return bodies;
  }

  /// The loads if what has just left were to bounce straight back.
  std::vector<Load> plain_loads(double density) const {
    std::vector<PatchLoad> loads;
    for (Index p = 0; p < problem_.walls.patches.size(); ++p) {
      loads.push_back(exchange(p, [](const WallLinks::Link&, const LinkState<Real>& state) { return state.out; }));
    }
    return total(loads.data(), density);
  }

 private:
  /// A link hands the wall the momentum c (out + in) (Ladd 1994).
  template <class In>
  PatchLoad exchange(Index patch, const In& in) const {
    PatchLoad load;
    const Range links = problem_.walls.patches.all()[patch].links;
    for (Index i = links.begin; i < links.end; ++i) {
      const WallLinks::Link& link = problem_.walls.links[i];
      const Point force = (double{states_[i].out} + in(link, states_[i])) * directions_[link.q];
      load.force += force;
      load.weighted = {load.weighted[0] + link.x * force[1], load.weighted[1] + link.x * force[2]};
    }
    return load;
  }

  static constexpr auto opposite_ = [] {
    std::array<int, most_velocities> table{};
    for (int q = 0; q < most_velocities; ++q) table[q] = opposite(q);
    return table;
  }();

  const Problem& problem_;
  MassBalance balance_;
  std::vector<LinkState<Real>> states_;
  std::vector<double> gains_;  ///< The mass that each patch has given the fluid so far.
  std::vector<Real> refills_;  ///< What each link of a compartment adds in a step.
  std::array<Point, most_velocities> directions_;
};

}  // namespace meanfree::fluid
