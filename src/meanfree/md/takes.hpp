// What becomes of an atom's sums over its pairs, under any potential.
#pragma once

#include "meanfree/md/kernels.hpp"
#include "meanfree/md/physics/laws.hpp"
#include "meanfree/pairs/sum.hpp"

namespace meanfree::md {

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

template <class On, class Real, class Evaluator>
void sum_accelerations(On& on, Atoms& atoms, const pairs::List<Real>& list, Forces<Real>& forces, double high,
                       const Evaluator& evaluator) {
  pairs::sum_forces(on, "forces", list, evaluator,
                    Accelerate<On, Real>{atoms.type.view(on), forces.per_mass, forces.accelerations, forces.has_high,
                                         static_cast<Real>(std::min(high * high, 1e37))});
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

template <class On, class Real, class Evaluator>
void sum_energies(On& on, const pairs::List<Real>& list, Buffer<double>& energies, Buffer<double>& virials,
                  const Evaluator& evaluator) {
  pairs::sum_pairs(on, "energies", list, Observed<Evaluator>{evaluator}, TakeEnergy<On, Real>{energies, virials});
}

}  // namespace meanfree::md
