#include "meanfree/plasma/loader.hpp"

#include "meanfree/base/hash.hpp"
#include "meanfree/base/physical_constants.hpp"
#include "meanfree/base/random.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/plasma/physics/coupling.hpp"

namespace meanfree::plasma {
namespace {

constexpr Index particles_at_once = 1 << 16;

/// Where a particle starts.
struct Seed {
  Cell cell;  ///< In its tile.
  Point offset;
  Index home;    ///< The number of the domain's cell that it was made for.
  Index number;  ///< Within that.
};

/// Cells that enter the window later get higher numbers.
Index number_of(const Problem& problem, Cell cell) {
  const Cell& cells = problem.settings.space.cells;
  const Window& window = problem.settings.window;
  const int slowest = window.exists() ? window.axis : 2;
  if (window.speed < 0) cell[slowest] = cells[slowest] - 1 - cell[slowest];
  const int first = (slowest + 1) % 3;
  const int second = (slowest + 2) % 3;
  return cell[first] + cells[first] * (cell[second] + cells[second] * cell[slowest]);
}

/// From a place in one of the domain's cells, to that in one of the particles'.
void settle(Seed& seed, const Layout& layout) {
  for (int a = 0; a < layout.space.dimensions; ++a) {
    seed.offset[a] += node_offset(layout.order);
    // With an odd order, one on the domain's upper face stays in its last cell.
    for (; layout.order % 2 == 0 ? seed.offset[a] >= 1 : seed.offset[a] > 1; seed.offset[a] -= 1) ++seed.cell[a];
  }
}

/// All species draw the same places, so that with equal counts their charges cancel exactly.
Point place_in_cell(const Problem& problem, const Species& species, Index home, Index number) {
  if (species.pattern) {
    const auto point = Extent<3>{*species.pattern}.position(static_cast<int>(number));
    return Point::from(
        [&](int a) { return (static_cast<double>(point[a]) + 0.5) / static_cast<double>((*species.pattern)[a]); });
  }
  const std::array<double, 4> numbers = Random(problem.settings.seed, home, number).four_uniform();
  return {numbers[0], numbers[1], numbers[2]};
}

template <class Real>
tiled::Particle<Real> particle_at(const Seed& seed, Index id, Index bin, const Point& u, double weight) {
  tiled::Particle<Real> particle{.id = id, .bin = bin};
  particle.numbers[tiled::cell] = tiled::encode_cell<Real>(Vec<Real>(seed.cell));
  particle.numbers[tiled::weight] = static_cast<Real>(weight);
  for (int a = 0; a < 3; ++a) {
    particle.numbers[tiled::offset + a] = rounded_offset(static_cast<Real>(seed.offset[a]));
    particle.numbers[tiled::momentum + a] = static_cast<Real>(u[a]);
  }
  return particle;
}

/// The seed at a place in the window, and the number of its tile, if that is an own one.
std::optional<std::pair<Seed, Index>> seed_at(const Layout& layout, const Tiling& tiling, const Point& position) {
  const Space space = layout.present();
  Seed seed{space.cell_of(position)};
  for (int a = 0; a < space.dimensions; ++a) {
    seed.offset[a] = std::clamp(space.index_of(position[a], a) + 0.5 - static_cast<double>(seed.cell[a]), 0.0, 1.0);
  }
  settle(seed, layout);
  const Cell stored = layout.stored(seed.cell + corner_of(layout.window()));
  const Cell tile = tiling.tile_of(stored);
  if (!contains(tiling.own, tile)) return {};
  seed.cell = stored - corner_of(tiling.cells_of(tile));
  return std::pair(seed, tiling.number_of(tile));
}

/// Gives the seeds their weights and momenta.
template <class Real>
void complete(const Problem& problem, Index kind, Index tile_number, std::vector<Seed>& seeds,
              std::vector<Point>& positions, std::vector<tiled::Particle<Real>>& particles) {
  const Species& species = problem.settings.species[kind];
  const int dimensions = problem.settings.space.dimensions;
  std::vector<double> weights(seeds.size(), 1);
  if (!species.is_test()) {
    const std::vector<double> densities = densities_at(species, positions, dimensions);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      weights[kept] = densities[i] / (problem.units.density * static_cast<double>(species.per_cell));
      seeds[kept] = seeds[i];
      positions[kept] = positions[i];
      kept += static_cast<Real>(weights[kept]) >= std::numeric_limits<Real>::min() ? 1 : 0;
    }
    seeds.resize(kept);
    positions.resize(kept);
  }
  const std::vector<Point> drifts = vectors_at(species, "u", species.u, positions, dimensions);
  const std::vector<Point> spreads = vectors_at(species, "u_spread", species.u_spread, positions, dimensions);
  const std::uint64_t key = problem.settings.seed + scramble<std::uint64_t>(kind + 1);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    const Seed& seed = seeds[i];
    const Point deviates = spreads[i] == Point{} ? Point{} : Random(key, seed.home, seed.number).normal_vector();
    particles.push_back(particle_at<Real>(seed, seed.home * std::max<Index>(species.per_cell, 1) + seed.number,
                                          tile_number * std::ssize(problem.settings.species) + kind,
                                          drifts[i] + Point::from([&](int a) { return spreads[i][a] * deviates[a]; }),
                                          weights[i]));
  }
}

/// Those of the homes whose particles may lie in a tile. Past a periodic face they are images.
CellBox homes_near(const Layout& layout, const CellBox& stored, const Homes& homes, bool with_neighbours) {
  CellBox near = moved(box_up_to(sizes_of(stored)), layout.laboratory(corner_of(stored)));
  for (int a = 0; a < layout.space.dimensions; ++a) {
    if (a == layout.window_axis)
      near[a] = {near[a].begin - std::llround(std::ceil(homes.drift)),
                 near[a].end - std::llround(std::floor(homes.drift))};
    if (with_neighbours && layout.order % 2 == 0) --near[a].begin;
    if (!layout.space.periodic[a]) near[a] = near[a].clipped(homes.cells[a]);
  }
  return near;
}

template <class Real>
void load_tile(const Problem& problem, const Layout& layout, const Tiling& tiling, const Cell& tile, Index kind,
               const Homes& homes, std::vector<tiled::Particle<Real>>& particles) {
  const Space& space = layout.space;
  const Species& species = problem.settings.species[kind];
  const CellBox stored = tiling.cells_of(tile);
  const int axis = std::max(layout.window_axis, 0);
  const Cell corner = layout.laboratory(corner_of(stored)) - Cell::along(axis, std::llround(std::floor(homes.drift)));
  const Point drift = Point::along(axis, homes.drift - std::floor(homes.drift));
  const CellBox inside = box_up_to(sizes_of(stored));
  const CellBox near = homes_near(layout, stored, homes, true);
  std::vector<Seed> seeds;
  std::vector<Point> positions;
  // A row's cells take turns, since on a CPU the deposit of a particle waits for that of the last in its cell.
  for_each_row(near, [&](Cell image) {
    for (Index number = 0; number < species.per_cell; ++number) {
      for (image[0] = near[0].begin; image[0] < near[0].end; ++image[0]) {
        const Cell cell =
            Cell::from([&](int a) { return space.periodic[a] && image[a] < 0 ? image[a] + space.cells[a] : image[a]; });
        const Index home = number_of(problem, cell);
        const Point place = space.used(place_in_cell(problem, species, home, number));
        Seed seed{image - corner, place + drift, home, number};
        settle(seed, layout);
        if (!contains(inside, seed.cell)) continue;
        seeds.push_back(seed);
        positions.push_back(layout.position(Point(cell) + place));
      }
    }
  });
  if (!seeds.empty()) complete(problem, kind, tiling.number_of(tile), seeds, positions, particles);
}

/// In cells per second.
double drift_along(const Species& species, int axis, const Space& space) {
  if (species.u[axis].uses() != 0) return 0;
  const Point u = Point::from([&](int a) { return species.u[a].uses() == 0 ? species.u[a]() : 0; });
  return si::light_speed * u[axis] / std::sqrt(1 + dot(u, u)) / space.spacing(axis);
}

}  // namespace

std::vector<Index> estimate_counts(const Problem& problem, const Layout& layout, const Tiling& tiling) {
  const std::vector<Species>& species = problem.settings.species;
  std::vector<Index> counts(tiling.slots() * species.size());
  cpu::parallel_for(species.empty() ? 0 : tiling.slots(), [&](Index slot) {
    std::vector<Point> centers;
    for_each_cell(homes_near(layout, tiling.cells_of(tiling.tile_in(slot)), {layout.window()}, false),
                  [&](const Cell& cell) { centers.push_back(layout.space.center(cell)); });
    for (std::size_t kind = 0; kind < species.size(); ++kind) {
      const std::vector<double> densities = densities_at(species[kind], centers, layout.space.dimensions);
      counts[slot * species.size() + kind] =
          species[kind].per_cell * std::ranges::count_if(densities, [](double n) { return n > 0; });
    }
  });
  return counts;
}

std::vector<Homes> homes_of_entering(const Problem& problem, Index step) {
  const Window& window = problem.settings.window;
  const Space& space = problem.settings.space;
  std::vector<Homes> all;
  for (const Species& species : problem.settings.species) {
    const double drift = drift_along(species, window.axis, space);
    const auto planes_by = [&](Index n) {
      const double time = problem.clock.time(n);
      return std::max<Index>(
          std::llround(std::floor(window.travel_at(time) - (window.speed < 0 ? -drift : drift) * time)), 0);
    };
    const Range planes = species.has_self_field ? Range{} : Range{planes_by(step - 1), planes_by(step)};
    const Index length = space.cells[window.axis];
    Homes& homes = all.emplace_back(Homes{box_up_to(space.cells), drift * problem.clock.time(step)});
    homes.cells[window.axis] =
        window.speed < 0 ? Range{-planes.end, -planes.begin} : Range{length + planes.begin, length + planes.end};
  }
  return all;
}

template <class Real>
void load_plasma(const Problem& problem, const Layout& layout, const Tiling& tiling, std::span<const Homes> homes,
                 const std::function<void(std::span<const tiled::Particle<Real>>)>& take) {
  std::vector<std::pair<Cell, Index>> jobs;
  Index expected = 0;
  const auto load = [&] {
    take(cpu::parallel_collect<tiled::Particle<Real>>(std::ssize(jobs), 1, [&](Range one, auto& particles) {
      const auto& [tile, kind] = jobs[one.begin];
      load_tile(problem, layout, tiling, tile, kind, homes[kind], particles);
    }));
    jobs.clear();
    expected = 0;
  };
  // Only the layers of tiles that meet the homes are looked at.
  const int axis = std::max(layout.window_axis, 0);
  for (Index kind = 0; kind < std::ssize(homes); ++kind) {
    const Index per_cell = problem.settings.species[kind].per_cell;
    for (Index layer = tiling.own[axis].begin; layer < tiling.own[axis].end && per_cell > 0; ++layer) {
      CellBox some = tiling.own;
      some[axis] = {layer, layer + 1};
      if (homes_near(layout, tiling.cells_of(corner_of(some)), homes[kind], true)[axis].empty()) continue;
      for_each_cell(some, [&](const Cell& tile) {
        jobs.emplace_back(tile, kind);
        expected += per_cell * volume(homes_near(layout, tiling.cells_of(tile), homes[kind], false));
        if (expected >= particles_at_once && std::ssize(jobs) >= cpu::threads()) load();
      });
    }
  }
  if (!jobs.empty()) load();
}

template <class Real>
std::vector<tiled::Particle<Real>> load_test_particles(const Problem& problem, const Tiling& tiling) {
  std::vector<tiled::Particle<Real>> particles;
  for (Index kind = 0; const Species& species : problem.settings.species) {
    for (Index id = 0; id < std::ssize(species.at); ++id) {
      const auto found = seed_at(problem.layout, tiling, species.at[id]);
      if (!found) continue;
      std::vector<Seed> seeds = {{found->first.cell, found->first.offset, id, 0}};
      std::vector<Point> positions = {species.at[id]};
      complete(problem, kind, found->second, seeds, positions, particles);
    }
    ++kind;
  }
  return particles;
}

template <class Real>
std::vector<tiled::Particle<Real>> load_listed(const Problem& problem, const Layout& layout, const Tiling& tiling,
                                               Index kind, std::span<const ParticleRow> rows) {
  std::vector<tiled::Particle<Real>> particles;
  for (const ParticleRow& row : rows) {
    const auto found = seed_at(layout, tiling, layout.space.wrapped(row.position));
    if (!found) continue;
    particles.push_back(particle_at<Real>(found->first, row.id,
                                          found->second * std::ssize(problem.settings.species) + kind, row.motion,
                                          row.weight / problem.weight_unit(kind)));
  }
  return particles;
}

template std::vector<tiled::Particle<float>> load_listed(const Problem&, const Layout&, const Tiling&, Index,
                                                         std::span<const ParticleRow>);
template std::vector<tiled::Particle<double>> load_listed(const Problem&, const Layout&, const Tiling&, Index,
                                                          std::span<const ParticleRow>);
template void load_plasma(const Problem&, const Layout&, const Tiling&, std::span<const Homes>,
                          const std::function<void(std::span<const tiled::Particle<float>>)>&);
template void load_plasma(const Problem&, const Layout&, const Tiling&, std::span<const Homes>,
                          const std::function<void(std::span<const tiled::Particle<double>>)>&);
template std::vector<tiled::Particle<float>> load_test_particles(const Problem&, const Tiling&);
template std::vector<tiled::Particle<double>> load_test_particles(const Problem&, const Tiling&);

}  // namespace meanfree::plasma
