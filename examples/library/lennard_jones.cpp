// A crystal of Lennard-Jones atoms melts at constant energy. Mass, epsilon and sigma are 1.
#include "meanfree/meanfree.hpp"

using namespace meanfree;
using Vector = Vec<float>;

template <class On>
void simulate(On& on, const Job& job) {
  const Index n = job.setting("cells", 20);  // of the fcc lattice along each axis, with 4 atoms each
  const Index steps = job.setting("steps", 500);
  const Index every = job.setting("every", 250);
  const double temperature = job.setting("temperature", 1.44);
  const double spacing = std::cbrt(4 / job.setting("density", 0.8442));
  const float dt = job.setting("step", 0.005F);

  Domain domain(on, job.ranks(), {.size = Point::all(spacing * n), .periodic = {true, true, true}});
  Particles<float> atoms(domain, "atoms");
  const auto velocity = atoms.add_property<Vector>("velocity");
  const auto force = atoms.add_property<Vector>("force");
  const auto energy = atoms.add_property<double>("energy");
  NeighbourList neighbours(atoms, 2.5, 0.5);  // the cutoff and the skin

  atoms.create(4 * n * n * n);
  const auto id = atoms.id.view(on);
  const auto first_x = atoms.position.view(on), first_v = velocity.view(on);
  for_each(on, "place", atoms, [=] MEANFREE_LAMBDA(Index i) {
    const Index cell = id[i] / 4, site = id[i] % 4;
    const Cell halves = 2 * Cell{cell % n, cell / n % n, cell / n / n} + Cell{site % 2, site / 2, (site + 1) / 2 % 2};
    Random random(0, id[i]);
    first_x[i] = Vector(spacing / 2 * (Point(halves) + Point::all(0.5)));
    first_v[i] = Vector(std::sqrt(temperature) * Point{random.normal(), random.normal(), random.normal()});
  });

  const Stopwatch stopwatch;
  for (Index step = 0;; ++step) {
    neighbours.update(on);
    const auto x = atoms.position.view(on), v = velocity.view(on), f = force.view(on);
    const auto near = neighbours.view(on);
    const float kick = step > 0 ? dt / 2 : 0;
    for_each(on, "forces", atoms, [=] MEANFREE_LAMBDA(Index i) {
      f[i] = near.sum(i, [](Index, Vector apart) {
        const float s2 = 1 / dot(apart, apart), s6 = s2 * s2 * s2;
        return 48 * (s6 - 0.5F) * s6 * s2 * apart;
      });
      v[i] += kick * f[i];
    });

    if (step == steps || (every > 0 && step % every == 0)) {
      const auto e = energy.view(on);
      for_each(on, "energies", atoms, [=] MEANFREE_LAMBDA(Index i) {
        e[i] = dot(v[i], v[i]) / 2 + near.sum(i, [](Index, Vector apart) {
          const float s2 = 1 / dot(apart, apart), s6 = s2 * s2 * s2;
          return 2 * (s6 - 1) * s6;
        });
      });
      write_vtk(job.snapshot_path("atoms", step), step * dt, atoms, {velocity, energy});
      job.print("step %ld: energy per atom %.6f\n", step, energy.sum() / atoms.total());
    }
    if (step >= steps) break;

    for_each(on, "move", atoms, [=] MEANFREE_LAMBDA(Index i) {
      v[i] += dt / 2 * f[i];
      x[i] += dt * v[i];
    });
  }
  job.print("%.2f million atom-steps/s\n", 1e-6 * atoms.total() * steps / stopwatch.seconds());
}

MEANFREE_MAIN(simulate);
