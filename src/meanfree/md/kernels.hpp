#pragma once

#include "meanfree/md/atoms.hpp"
#include "meanfree/pairs/list.hpp"

namespace meanfree::md {

/// A `ForceField` on a device, and what it does to the own atoms.
template <class Real>
struct Forces {
  Forces(const ForceField& field, const std::vector<double>& masses, Device& device)
      : per_mass(device, "inverse masses", inverses(masses)),
        numbers(device, "numbers of the pairs of types", {field.numbers.begin(), field.numbers.end()}),
        force_splines(device, "splines of the forces", {field.forces.begin(), field.forces.end()}),
        energy_splines(device, "splines of the energies", {field.energies.begin(), field.energies.end()}),
        accelerations(device, "accelerations", 0),
        has_high(device, "high accelerations", 1),
        runaway(device, "runaway atom", 1) {}

  static std::vector<Real> inverses(const std::vector<double>& numbers) {
    std::vector<Real> all(numbers.size());
    std::ranges::transform(numbers, all.begin(), [](double number) { return static_cast<Real>(1 / number); });
    return all;
  }

  Buffer<Real> per_mass;  ///< By type.
  Buffer<Real> numbers;
  Buffer<Real> force_splines;
  Buffer<Real> energy_splines;
  Buffer<Vec<Real>> accelerations;
  Buffer<std::int32_t> has_high;
  Buffer<Index> runaway;  ///< The least id of an atom that the next step would move too far.
};

/// Gives the laws each atom's type.
template <class On, class Real>
void show_types(On& on, const Atoms& atoms, pairs::Cloud<Real>& cloud);

/// Sets the accelerations, and `has_high` if any is this high.
template <class On, class Real>
void accelerate(On& on, Atoms& atoms, const pairs::List<Real>& list, Forces<Real>& forces, double high);

/// Lets them act on the velocities for this long, and looks for runaways.
template <class On, class Real>
void kick(On& on, Atoms& atoms, Forces<Real>& forces, double duration);

/// Each atom's share.
template <class On, class Real>
void find_energies(On& on, const Atoms& atoms, const pairs::List<Real>& list, const Forces<Real>& forces,
                   Buffer<double>& energies, Buffer<double>& virials);

/// Kicks as long as is `owed`, scales the velocities, adds half a step's acceleration, and moves the atoms from this
/// step to the next, with the friction and the noise of a Langevin thermostat half-way (Leimkuhler and Matthews 2013).
template <class On, class Real>
void drift(On& on, Atoms& atoms, const Forces<Real>& forces, double owed, double scale, Index step);

template <class On>
void find_kinetic_energies(On& on, const Atoms& atoms, Buffer<double>& energies);

/// Adds the way from the origins to `travelled`, or with `squares` only sets those of the sums.
template <class On>
void add_travel(On& on, Atoms& atoms, const Property<Point>& origins, Buffer<double>* squares);

/// Counts the pairs of an own point and any other in even bins of their distance.
template <class On>
void count_pairs(On& on, const pairs::Cloud<double>& cloud, double lower, double upper, Buffer<Index>& bins);

/// So many fit in a block's shared memory.
inline constexpr Index most_distance_bins = 8000;

}  // namespace meanfree::md
