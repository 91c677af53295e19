// Between a property and a field in one domain, with shapes of order 1 to 3. Both calls are collective. They migrate
// the particles first, and use the field's halo, which needs 1 cell, or 2 for order 3.
#pragma once

#include "meanfree/grid/field.hpp"
#include "meanfree/particles/particles.hpp"
#include "meanfree/particles/shapes.hpp"

namespace meanfree {

/// Finds a particle's cells in a field. The cell at a face that is not periodic stands for those past it.
template <int Order, int Dimensions, class Number>
class MeshShares {
 public:
  MeshShares(const ParticleSet& particles, const FieldBase& field)
      : space_(field.domain().space()), held_(field.held_cells()) {
    if (&particles.domain() != &field.domain() || field.halo() < (Order + 1) / 2) {
      throw KernelError("field '" + field.name() + "' needs the domain of particles '" + particles.name() +
                        "' and a halo of " + std::to_string((Order + 1) / 2));
    }
    for (int a = 0; a < Dimensions; ++a) {
      if (!space_.periodic[a]) held_[a] = held_[a].clipped({0, space_.cells[a]});
    }
  }

  template <class Vector, class Visit>
  MEANFREE_INLINE void for_each(const Vector& position, const Visit& visit) const {
    Point index;
    for (int a = 0; a < Dimensions; ++a) {
      index[a] = std::clamp(space_.index_of(position[a], a), -3.0, static_cast<double>(space_.cells[a]) + 2);
    }
    for_each_share<Order, Dimensions, Number>(index, [&](Cell cell, Number weight) {
      for (int a = 0; a < Dimensions; ++a) cell[a] = std::clamp(cell[a], held_[a].begin, held_[a].end - 1);
      visit(cell, weight);
    });
  }

 private:
  Space space_;
  CellBox held_;
};

/// Sets the field to the sum of the particles' shares of a property. The sum over the cells is that over the particles.
template <int Order, class On, class Real, int Dimensions, class T>
void particles_to_mesh(On& on, Particles<Real, Dimensions>& particles, const Property<T>& property, Field<T>& field) {
  const MeshShares<Order, Dimensions, NumberOf<T>> shares(particles, field);
  particles.migrate();
  field.clear();
  const auto positions = particles.position.view(on);
  const ItemView<On, T> from(particles.column_of(property));
  const auto to = field.view(on);
  for_each(on, "particles to mesh", particles, [=] MEANFREE_LAMBDA(Index i) {
    const T value = from.get(i);
    shares.for_each(positions.get(i),
                    [&](const Cell& cell, NumberOf<T> weight) { to.atomic_add(cell, weight * value); });
  });
  field.sum_halo();
}

/// Sets a property to the field at each particle.
template <int Order, class On, class Real, int Dimensions, class T>
void mesh_to_particles(On& on, Field<T>& field, Particles<Real, Dimensions>& particles, const Property<T>& property) {
  const MeshShares<Order, Dimensions, NumberOf<T>> shares(particles, field);
  particles.migrate();
  field.copy_halo();
  const auto positions = particles.position.view(on);
  const auto from = field.view(on);
  const ItemView<On, T> to(particles.column_of(property));
  for_each(on, "mesh to particles", particles, [=] MEANFREE_LAMBDA(Index i) {
    T sum{};
    shares.for_each(positions.get(i), [&](const Cell& cell, NumberOf<T> weight) { sum += weight * from.get(cell); });
    to[i] = sum;
  });
}

}  // namespace meanfree
