#include "meanfree/md/takes.hpp"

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
void accelerate(On& on, Atoms& atoms, const pairs::List<Real>& list, Forces<Real>& forces, double high) {
  with_law_by_types<On>(atoms.problem.force_field, forces,
                        [&](const auto& evaluator) { sum_accelerations(on, atoms, list, forces, high, evaluator); });
}

template <class On, class Real>
void find_energies(On& on, const Atoms& atoms, const pairs::List<Real>& list, const Forces<Real>& forces,
                   Buffer<double>& energies, Buffer<double>& virials) {
  with_law_by_types<On>(atoms.problem.force_field, forces,
                        [&](const auto& evaluator) { sum_energies(on, list, energies, virials, evaluator); });
}

MEANFREE_INSTANTIATE(show_types, float);
MEANFREE_INSTANTIATE(show_types, double);
MEANFREE_INSTANTIATE(accelerate, float);
MEANFREE_INSTANTIATE(accelerate, double);
MEANFREE_INSTANTIATE(find_energies, float);
MEANFREE_INSTANTIATE(find_energies, double);

}  // namespace meanfree::md
