#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/fluid/mass_balance.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"
#include "meanfree/fluid/readings.hpp"

namespace meanfree::fluid {

/// Applies the links to bodies around the update of a run, and sums the momentum that they exchange.
template <class Stored>
class Walls {
  using Real = ComputedAs<Stored>;

 public:
  Walls(const Problem& problem, MassBalance& balance)
      : problem_(problem),
        balance_(balance),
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
      if (balance_.is_needed()) gains_[p] += std::llrint(gain * fluid.inverse_density * balance_.scale());
    }
  }

  LinkState<Real>* states() { return states_.data(); }

  /// Hands what the own cells have gained to the balance.
  void hand_in_gains() {
    for_each_own_patch(
        [&](Index p, const WallLinks::Patch& patch) { balance_.add(patch.compartment, std::exchange(gains_[p], 0)); });
  }

  void fetch_refills() { refills_ = balance_.refills<Real>(); }

  void after(Index run, const Stored* first, const Index* ports) {
    for (const WallLinks::Patch& patch : problem_.walls.patches[run]) {
      for (Index i = patch.links.begin; i < patch.links.end; ++i) {
        const WallLinks::Link& link = problem_.walls.links[i];
        states_[i] = leave_for_wall<Real>(link.weights.back, first[link.x + ports[link.q]],
                                          first[link.x + ports[opposites[link.q]]]);
      }
    }
  }

  /// Adds to each body what the own patches took from populations of this density, which is `load_of(patch)`.
  template <class LoadOf>
  void add_loads(std::vector<LoadSum>& bodies, double density, const LoadOf& load_of) const {
    for_each_own_patch([&](Index p, const WallLinks::Patch& patch) {
      const Run& run = problem_.layout.run(patch.run);
      const PatchLoad load = load_of(p);
      const Point moment = cross(Point(problem_.map.grid().cell_at(run.x, run.row)), load.force) +
                           Point{0, -load.weighted[1], load.weighted[0]};
      bodies[patch.material - 1].include({(1 / density) * load.force, (1 / density) * moment});
    });
  }

  /// What a patch would take if what has just left were to bounce straight back.
  PatchLoad plain_load(Index patch) const {
    return exchange(patch, [](const WallLinks::Link&, const LinkState<Real>& state) { return state.out; });
  }

 private:
  template <class Visit>
  void for_each_own_patch(const Visit& visit) const {
    for (Index p = 0; const WallLinks::Patch& patch : problem_.walls.patches.all()) {
      if (problem_.partition().owns(problem_.layout.run(patch.run).row)) visit(p, patch);
      ++p;
    }
  }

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

  static constexpr auto opposites = [] {
    std::array<int, most_velocities> table{};
    for (int q = 0; q < most_velocities; ++q) table[q] = opposite(q);
    return table;
  }();

  const Problem& problem_;
  MassBalance& balance_;
  std::vector<LinkState<Real>> states_;
  std::vector<std::uint64_t> gains_;  ///< The mass that each patch has given the fluid, and not yet handed in.
  std::vector<Real> refills_;         ///< What each link of a compartment adds in a step.
  std::array<Point, most_velocities> directions_;
};

}  // namespace meanfree::fluid
