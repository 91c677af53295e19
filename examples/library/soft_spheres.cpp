// Soft spheres start at random places, and push each other apart through a syrup. Their diameter is 1.
#include "meanfree/meanfree.hpp"

using namespace meanfree;

/// The force is strength (1 - r).
struct Soft : pairs::Law {
  float strength;

  template <class Pair>
  MEANFREE_INLINE auto force_over_distance(const Pair& pair) const {
    using Value = decltype(pair.distance_squared);
    return Value(strength) / sqrt(pair.distance_squared) - Value(strength);
  }
};

template <class On>
void simulate(On& on, const Job& job) {
  const Index count = job.setting("count", 100000);
  const Index steps = job.setting("steps", 500);
  const double side = std::cbrt(count / job.setting("density", 3.0));
  const double dt = job.setting("step", 0.004);

  Domain domain(on, job.ranks(), {.size = Point::all(side), .periodic = {true, true, true}});
  Particles<double> spheres(domain, "spheres");
  const auto force = spheres.add_property<Vec<float>>("force");
  pairs::Neighbourhood<float> near(spheres, {.cutoff = 1, .spacing = side / std::cbrt(count)});

  spheres.create(count);
  const auto id = spheres.id.view(on);
  const auto start = spheres.position.view(on);
  for_each(on, "scatter", spheres, [=] MEANFREE_LAMBDA(Index i) {
    const auto shares = Random(0, id[i]).four_uniform();
    start[i] = side * Point{shares[0], shares[1], shares[2]};
  });

  for (Index step = 0; step <= steps; ++step) {
    near.update();
    const auto x = spheres.position.view(on);
    const auto f = force.view(on);
    pairs::sum_forces(on, "push", near.list, Soft{{}, 25},
                      [=] MEANFREE_LAMBDA(Index i, Vec<float> sum) { f[i] = sum; });
    if (step == 0 || step == steps) write_vtk(job.snapshot_path("spheres", step), step * dt, spheres, {force});
    for_each(on, "creep", spheres, [=] MEANFREE_LAMBDA(Index i) { x[i] += dt * Point(f.get(i)); });
  }
}

MEANFREE_MAIN(simulate);
