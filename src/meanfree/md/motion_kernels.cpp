#include "meanfree/base/hash.hpp"
#include "meanfree/base/random.hpp"
#include "meanfree/md/kernels.hpp"

namespace meanfree::md {

struct Langevin {
  double decay;  ///< Of a velocity in a step.
  double noise;  ///< The deviation that a step adds, for a mass of 1.
  /// Then a velocity is the sum of so many kicks that they need not be Gaussian, which costs far more.
  bool is_gentle;
  std::uint64_t key;  ///< Of the step.

  MEANFREE_INLINE Point kick(Index id, int dimensions) const {
    Random random(key, id);
    Point deviates;
    if (is_gentle) {
      const std::array<double, 4> numbers = random.four_uniform();
      deviates = std::sqrt(12.0) * Point(numbers[0] - 0.5, numbers[1] - 0.5, numbers[2] - 0.5);
    } else {
      deviates = random.normal_vector();
    }
    return noise * Point(deviates[0], deviates[1], dimensions == 3 ? deviates[2] : 0);
  }
};

/// Without a bath and faces that reflect, it has no branch, and a CPU uses its vectors.
template <class On, class Real, bool IsPlain>
struct Drift {
  SimulationBox box;
  ItemView<On, Index> ids;
  ItemView<On, std::int32_t> types;
  ItemView<On, Point> positions;
  ItemView<On, Point> velocities;
  View<On, const double> masses;
  View<On, const Vec<Real>> accelerations;
  double owed;
  double scale;
  double half_step;
  bool has_bath;
  Langevin bath;

  MEANFREE_INLINE void operator()(Index i) const {
    const Point acceleration(accelerations[i]);
    const Point before = scale * (velocities.get(i) + owed * acceleration) + half_step * acceleration;
    Point after = before;
    if (!IsPlain && has_bath)
      after = bath.decay * before + bath.kick(ids.get(i), box.dimensions) / std::sqrt(masses[types.get(i)]);
    Point position = positions.get(i) + half_step * box.own(before + after);
    if constexpr (!IsPlain) {
      unroll<0, 3>([&](auto a) {
        const double past = position[a] < 0 ? position[a] : std::max(position[a] - box.heights[a], 0.0);
        if (box.periodic[a] || a >= box.dimensions || past == 0) return;
        position -= 2 * past * box.own(box.normals[a]);
        after -= 2 * dot(after, box.normals[a]) * box.normals[a];
      });
    }
    positions.set(i, position);
    velocities.set(i, after);
  }
};

template <class On, class Real>
void drift(On& on, Atoms& atoms, const Forces<Real>& forces, double owed, double scale, Index step) {
  const Problem& problem = atoms.problem;
  const SimulationBox& box = problem.system.box;
  const Thermostat& thermostat = problem.thermostat;
  const bool has_bath = thermostat.kind == Thermostat::Kind::langevin;
  const double decay = has_bath ? std::exp(-problem.clock.step / thermostat.damping) : 1;
  const Langevin bath{decay, std::sqrt((1 - decay * decay) * problem.units.boltzmann * thermostat.temperature),
                      decay > 0.97, problem.seed + scramble<std::uint64_t>(step + 1)};
  const auto run = [&](auto is_plain) {
    for_each(on, "drift", atoms.set,
             Drift<On, Real, is_plain>{box, atoms.set.id.view(on), atoms.type.view(on), atoms.set.position.view(on),
                                       atoms.velocity.view(on), atoms.masses, forces.accelerations, owed, scale,
                                       problem.clock.step / 2, has_bath, bath});
  };
  const bool is_plain = !has_bath && std::ranges::count(box.periodic, true) == box.dimensions;
  is_plain ? run(std::true_type{}) : run(std::false_type{});
}

template <class On, class Real>
void kick(On& on, Atoms& atoms, Forces<Real>& forces, double duration) {
  const Problem& problem = atoms.problem;
  const auto ids = atoms.set.id.view(on);
  const auto velocities = atoms.velocity.view(on);
  const View<On, const Vec<Real>> accelerations(forces.accelerations);
  const View<On, Index> runaway(forces.runaway);
  const double half_step = problem.clock.step / 2;
  const double fastest_squared = std::min(std::pow(problem.longest_move() / problem.clock.step, 2), 1e300);
  for_each(on, "kick", atoms.set, [=] MEANFREE_LAMBDA(Index i) {
    const Point acceleration(accelerations[i]);
    const Point velocity = velocities.get(i) + duration * acceleration;
    velocities.set(i, velocity);
    const Point next = velocity + half_step * acceleration;
    if (!(dot(next, next) <= fastest_squared)) runaway.atomic_min(0, ids.get(i));
  });
}

template <class On>
void find_kinetic_energies(On& on, const Atoms& atoms, Buffer<double>& energy_buffer) {
  const auto types = atoms.type.view(on);
  const auto velocities = atoms.velocity.view(on);
  const View<On, const double> masses(atoms.masses);
  const View<On, double> energies(energy_buffer);
  for_each(on, "kinetic energies", atoms.set, [=] MEANFREE_LAMBDA(Index i) {
    energies[i] = 0.5 * masses[types.get(i)] * dot(velocities.get(i), velocities.get(i));
  });
}

template <class On>
void add_travel(On& on, Atoms& atoms, const Property<Point>& origin, Buffer<double>* square_buffer) {
  const SimulationBox box = atoms.problem.system.box;
  const auto positions = atoms.set.position.view(on);
  const auto origins = origin.view(on);
  const auto travelled = atoms.travelled.view(on);
  const bool only_looks = square_buffer != nullptr;
  const View<On, double> squares(only_looks ? *square_buffer : atoms.masses);
  for_each(on, "travel", atoms.set, [=] MEANFREE_LAMBDA(Index i) {
    const Point way = Point(travelled.get(i)) + box.cartesian(positions.get(i) - origins.get(i));
    only_looks ? squares.set(i, dot(way, way)) : travelled.set(i, Vec<float>(way));
  });
}

MEANFREE_INSTANTIATE(drift, float);
MEANFREE_INSTANTIATE(drift, double);
MEANFREE_INSTANTIATE(kick, float);
MEANFREE_INSTANTIATE(kick, double);
MEANFREE_INSTANTIATE(find_kinetic_energies);
MEANFREE_INSTANTIATE(add_travel);

}  // namespace meanfree::md
