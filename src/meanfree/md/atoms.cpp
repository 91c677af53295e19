#include "meanfree/md/atoms.hpp"

#include "meanfree/base/random.hpp"
#include "meanfree/device/back_ends.hpp"
#include "meanfree/md/kernels.hpp"

namespace meanfree::md {
namespace {

std::vector<double> scaled_masses(const Problem& problem) {
  std::vector<double> masses = problem.system.masses;
  for (double& mass : masses) mass *= problem.units.kinetic;
  return masses;
}

}  // namespace

Atoms::Atoms(const Problem& problem, Device& device)
    : problem(problem),
      domain(device, problem.ranks, problem.system.box.space()),
      set(domain, "atoms"),
      velocity(set.add_property<Point>("velocity")),
      type(set.add_property<std::int32_t>("type")),
      travelled(set.add_property<Vec<float>>("travelled")),
      masses(device, "masses", scaled_masses(problem)) {}

void Atoms::create() {
  const System& system = problem.system;
  const Range share = problem.ranks.share(system.count);
  set.reset(share.size(), system.ids.end);
  travelled.fill({});
  std::vector<Index> ids(share.size());
  std::vector<std::int32_t> types(share.size());
  std::vector<Point> positions(share.size());
  std::vector<Point> velocities(share.size());
  cpu::parallel_ranges(share.size(), 1 << 12, [&](Range some) {
    for (Index i = some.begin; i < some.end; ++i) {
      const Atom atom = system.atom(share.begin + i);
      ids[i] = atom.id;
      types[i] = atom.type;
      positions[i] = system.box.own(atom.position - system.box.origin);
      velocities[i] = system.temperature
                          ? Random(problem.seed, atom.id).normal_vector() / std::sqrt(system.masses[atom.type])
                          : atom.velocity;
      if (system.box.dimensions == 2) velocities[i][2] = 0;
    }
  });
  if (system.temperature) set_temperature(*system.temperature, types, velocities);
  set.id.write(ids);
  type.write(types);
  set.position.write(positions);
  velocity.write(velocities);
}

void Atoms::set_temperature(double temperature, std::span<const std::int32_t> types,
                            std::vector<Point>& velocities) const {
  std::vector<double> terms(velocities.size());
  const auto weighted_sum = [&](const auto& value) {
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = problem.system.masses[types[i]] * value(velocities[i]);
    return problem.ranks.sum_in_any_order(terms);
  };
  const Point drift = Point::from([&](int a) { return weighted_sum([&](const Point& v) { return v[a]; }); }) /
                      weighted_sum([](const Point&) { return 1.0; });
  for (Point& v : velocities) v -= drift;
  const double drawn =
      temperature_of(0.5 * problem.units.kinetic * weighted_sum([](const Point& v) { return dot(v, v); }));
  for (Point& v : velocities) v *= temperature > 0 ? std::sqrt(temperature / drawn) : 0;
}

std::vector<AtomRow> Atoms::rows(const std::vector<Index>& ids) const {
  const SimulationBox& box = problem.system.box;
  std::vector<AtomRow> all;
  set.for_each_range_of(ids, [&](Range range) {
    const std::vector<Index> own_ids = set.id.read(range);
    const std::vector<std::int32_t> types = type.read(range);
    const std::vector<Point> positions = set.position.read(range);
    const std::vector<Point> velocities = velocity.read(range);
    for (Index i = 0; i < range.size(); ++i) {
      all.push_back(
          {own_ids[i], types[i], box.origin + box.cartesian(domain.space().wrapped(positions[i])), velocities[i]});
    }
  });
  return all;
}

double Atoms::sum(const Buffer<double>& values) const {
  return problem.ranks.sum_in_any_order(std::array{reduce(values, set.owned(), Reduction::sum)});
}

double Atoms::kinetic_energy() {
  Buffer<double> energies(domain.device(), "kinetic energies", set.owned());
  visit_back_end(domain.device(), [&](auto& on) { find_kinetic_energies(on, *this, energies); });
  return sum(energies);
}

double Atoms::temperature_of(double kinetic_energy) const {
  const double freedom = problem.system.degrees_of_freedom();
  return freedom > 0 ? 2 * kinetic_energy / (freedom * problem.units.boltzmann) : 0;
}

}  // namespace meanfree::md
