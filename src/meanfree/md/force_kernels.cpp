#include "meanfree/md/kernels.hpp"
#include "meanfree/md/physics/laws.hpp"
#include "meanfree/pairs/sum.hpp"

namespace meanfree::md {

/// Calls `visit(evaluator)` with one that has the numbers of each pair of types.
template <class On, class Real, class Visit>
void with_law_by_types(const ForceField& field, const Forces<Real>& forces, const Visit& visit) {
  using Table = View<On, const Real>;
  std::array<Real, pair_numbers> first{};
  std::ranges::copy(pairs::look_up<pair_numbers>(field.numbers, 0), first.begin());
  const auto with = [&](auto is_one) {
    const ByTypes<Table, is_one> by_types{{}, forces.numbers, field.types, first};
    if (field.form == ForceField::Form::lennard_jones) return visit(LennardJones<Table, is_one>{by_types});
    visit(Splined<Table, is_one>{by_types, field.spline, forces.force_splines, forces.energy_splines});
  };
  field.types == 1 ? with(std::true_type{}) : with(std::false_type{});
}

template <class On, class Real>
struct TypeAsValue {
  ItemView<On, std::int32_t> types;

  MEANFREE_INLINE std::array<Real, 1> operator()(Index i) const { return {static_cast<Real>(types.get(i))}; }
};

template <class On, class Real>
void show_types(On& on, const Atoms& atoms, pairs::Cloud<Real>& cloud) {
  pairs::set_values<1>(on, cloud, TypeAsValue<On, Real>{atoms.type.view(on)});
}

template <class On, class Real>
struct Accelerate {
  ItemView<On, Index> ids;
  ItemView<On, std::int32_t> types;
  ItemView<On, Point> velocities;
  View<On, const Real> per_mass;
  View<On, Vec<Real>> accelerations;
  View<On, Index> runaway;
  double duration;
  double half_step;
  double fastest_squared;

  MEANFREE_INLINE void operator()(Index i, const Vec<Real>& force) const {
    const Vec<Real> acceleration = force * per_mass[types.get(i)];
    const Point velocity = velocities.get(i) + duration * Point(acceleration);
    accelerations.set(i, acceleration);
    velocities.set(i, velocity);
    const Point next = velocity + half_step * Point(acceleration);
    if (!(dot(next, next) <= fastest_squared)) runaway.atomic_min(0, ids.get(i));
  }
};

template <class On, class Real>
void accelerate(On& on, Atoms& atoms, const pairs::List<Real>& list, Forces<Real>& forces, double duration) {
  const Problem& problem = atoms.problem;
  const ForceField& field = problem.force_field;
  reserve(forces.accelerations, atoms.set.owned());
  const Accelerate<On, Real> take{atoms.set.id.view(on),
                                  atoms.type.view(on),
                                  atoms.velocity.view(on),
                                  forces.per_mass,
                                  forces.accelerations,
                                  forces.runaway,
                                  duration,
                                  problem.clock.step / 2,
                                  std::min(std::pow(problem.longest_move() / problem.clock.step, 2), 1e300)};
  with_law_by_types<On>(field, forces,
                        [&](const auto& evaluator) { pairs::sum_forces(on, "forces", list, evaluator, take); });
}

template <class On, class Real>
struct TakeEnergy {
  View<On, double> energies;
  View<On, double> virials;

  MEANFREE_INLINE void operator()(Index i, const std::array<Real, 2>& sums) const {
    energies.set(i, sums[0]);
    virials.set(i, sums[1]);
  }
};

template <class On, class Real>
void find_energies(On& on, const Atoms& atoms, const pairs::List<Real>& list, const Forces<Real>& forces,
                   Buffer<double>& energies, Buffer<double>& virials) {
  with_law_by_types<On>(atoms.problem.force_field, forces, [&]<class Evaluator>(const Evaluator& evaluator) {
    pairs::sum_pairs(on, "energies", list, Observed<Evaluator>{evaluator}, TakeEnergy<On, Real>{energies, virials});
  });
}

MEANFREE_INSTANTIATE(show_types, float);
MEANFREE_INSTANTIATE(show_types, double);
MEANFREE_INSTANTIATE(accelerate, float);
MEANFREE_INSTANTIATE(accelerate, double);
MEANFREE_INSTANTIATE(find_energies, float);
MEANFREE_INSTANTIATE(find_energies, double);

}  // namespace meanfree::md
