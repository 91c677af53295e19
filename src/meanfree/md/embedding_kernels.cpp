#include "meanfree/md/embedding.hpp"
#include "meanfree/md/physics/eam.hpp"
#include "meanfree/md/takes.hpp"

namespace meanfree::md {

template <class On, class Real>
Cubics<View<On, const Real>, Real> cubics_of(const Buffer<Real>& table, double step, const Setfl::Function& function) {
  return {table, static_cast<Real>(1 / step), static_cast<Real>(function.size() - 1)};
}

template <template <class, class, bool> class Law, class On, bool IsOne, class Real>
Law<View<On, const Real>, Real, IsOne> law_of(const Problem& problem, const Buffer<Real>& table) {
  const Setfl& file = problem.system.embedded->file;
  return {
      {{}, cubics_of<On>(table, file.distance_step, file.pairs[0]), static_cast<Real>(problem.force_field.eam.kinds)}};
}

template <class On, class Real, bool IsOne>
struct GiveSlope {
  ItemView<On, Real> slopes;
  ItemView<On, std::int32_t> types;
  View<On, const std::int32_t> kind_of_type;
  bool has_slopes;

  MEANFREE_INLINE std::array<Real, IsOne ? 1 : 2> operator()(Index i) const {
    std::array<Real, IsOne ? 1 : 2> values{has_slopes ? slopes.get(i) : 0};
    if constexpr (!IsOne) values[1] = static_cast<Real>(kind_of_type[types.get(i)]);
    return values;
  }
};

template <class On, class Real>
struct Embed {
  Cubics<View<On, const Real>, Real> curves;
  ItemView<On, std::int32_t> types;
  View<On, const std::int32_t> kind_of_type;
  ItemView<On, Real> slopes;
  View<On, double> energies;

  MEANFREE_INLINE void operator()(Index i, const std::array<Real, 1>& density) const {
    const std::array<Real, 2> own = curves.with_slope(static_cast<Real>(kind_of_type[types.get(i)]), density[0]);
    energies.set(i, own[0]);
    slopes.set(i, own[1]);
  }
};

template <bool IsOne, class On, class Real>
void accelerate_kinds(On& on, Atoms& atoms, pairs::Neighbourhood<Real>& near, Embedding<Real>& embedding,
                      Forces<Real>& forces, double high) {
  const Setfl& file = atoms.problem.system.embedded->file;
  const auto show = [&](bool has_slopes) {
    pairs::set_values<IsOne ? 1 : 2>(
        on, near.cloud,
        GiveSlope<On, Real, IsOne>{embedding.slope.view(on), atoms.type.view(on), embedding.kind_of_type, has_slopes});
  };
  if (!IsOne && near.cloud.values_per_point == 0) show(false);
  reserve(embedding.energies, atoms.set.owned());
  pairs::sum_pairs(
      on, "densities", near.list, law_of<EamDensity, On, IsOne>(atoms.problem, embedding.densities),
      Embed<On, Real>{cubics_of<On>(embedding.curves, file.density_step, file.embedding[0]), atoms.type.view(on),
                      embedding.kind_of_type, embedding.slope.view(on), embedding.energies});
  atoms.set.refresh_ghosts(Properties(1, embedding.slope));
  show(true);
  sum_accelerations(on, atoms, near.list, forces, high, law_of<EamPush, On, IsOne>(atoms.problem, embedding.pushes));
}

template <class On, class Real>
void accelerate_embedded(On& on, Atoms& atoms, pairs::Neighbourhood<Real>& pairs, Embedding<Real>& embedding,
                         Forces<Real>& forces, double high) {
  atoms.problem.force_field.eam.kinds == 1 ? accelerate_kinds<true>(on, atoms, pairs, embedding, forces, high)
                                           : accelerate_kinds<false>(on, atoms, pairs, embedding, forces, high);
}

template <class On, class Real>
void find_embedded_energies(On& on, const Atoms& atoms, const pairs::List<Real>& list, const Embedding<Real>& embedding,
                            Buffer<double>& energies, Buffer<double>& virials) {
  atoms.problem.force_field.eam.kinds == 1
      ? sum_energies(on, list, energies, virials, law_of<EamPush, On, true>(atoms.problem, embedding.pushes))
      : sum_energies(on, list, energies, virials, law_of<EamPush, On, false>(atoms.problem, embedding.pushes));
}

MEANFREE_INSTANTIATE(accelerate_embedded, float);
MEANFREE_INSTANTIATE(accelerate_embedded, double);
MEANFREE_INSTANTIATE(find_embedded_energies, float);
MEANFREE_INSTANTIATE(find_embedded_energies, double);

}  // namespace meanfree::md
