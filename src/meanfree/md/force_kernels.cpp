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
  ItemView<On, std::int32_t> types;
  View<On, const Real> per_mass;
  View<On, Vec<Real>> accelerations;
  View<On, std::int32_t> has_high;
  Real high_squared;

  MEANFREE_INLINE void operator()(Index i, const Vec<Real>& force) const {
    const Vec<Real> acceleration = force * per_mass[per_mass.size() > 1 ? types.get(i) : 0];
    accelerations.set(i, acceleration);
    if (!(pairs::squared_length<Real>(acceleration) < high_squared)) has_high.atomic_max(0, 1);
  }
};

template <class On, class Real>
bool accelerate(On& on, Atoms& atoms, const pairs::List<Real>& list, Forces<Real>& forces, double high) {
  reserve(forces.accelerations, atoms.set.owned());
  forces.has_high.fill(0);
  const Accelerate<On, Real> take{atoms.type.view(on), forces.per_mass, forces.accelerations, forces.has_high,
                                  static_cast<Real>(std::min(high * high, 1e37))};
  with_law_by_types<On>(atoms.problem.force_field, forces,
                        [&](const auto& evaluator) { pairs::sum_forces(on, "forces", list, evaluator, take); });
  return forces.has_high.read({0, 1})[0] > 0;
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
