#pragma once

#include "meanfree/md/kernels.hpp"
#include "meanfree/pairs/neighbourhood.hpp"

namespace meanfree::md {

/// `EamTables` on a device, and the atoms' embedding in their neighbours' density.
template <class Real>
struct Embedding {
  Embedding(Atoms& atoms, const EamTables& tables, Device& device)
      : slope(atoms.set.add_property<Real>("slope")),
        kind_of_type(device, "kinds of the types", tables.kind_of_type),
        curves(device, "embedding energies", {tables.embedding.begin(), tables.embedding.end()}),
        densities(device, "densities of the pairs", {tables.densities.begin(), tables.densities.end()}),
        pushes(device, "pushes of the pairs", {tables.pushes.begin(), tables.pushes.end()}),
        energies(device, "embedding of the atoms", 0) {}

  Property<Real> slope;  ///< Of that energy with the density.
  Buffer<std::int32_t> kind_of_type;
  Buffer<Real> curves;
  Buffer<Real> densities;
  Buffer<Real> pushes;
  Buffer<double> energies;  ///< Of the own atoms.
};

/// As those for pair potentials. The first is collective.
template <class On, class Real>
void accelerate_embedded(On& on, Atoms& atoms, pairs::Neighbourhood<Real>& pairs, Embedding<Real>& embedding,
                         Forces<Real>& forces, double high);

/// Less the embedding's own.
template <class On, class Real>
void find_embedded_energies(On& on, const Atoms& atoms, const pairs::List<Real>& list, const Embedding<Real>& embedding,
                            Buffer<double>& energies, Buffer<double>& virials);

}  // namespace meanfree::md
