#include "meanfree/fluid/self_test.hpp"

#include "meanfree/device/catalogue.hpp"
#include "meanfree/fluid/engine.hpp"

namespace meanfree::fluid {
namespace {

/// Numbers that share a unit, and the least size that counts for them.
struct Quantity {
  std::vector<double> values;
  double least_size = 0;

  void add(const Point& vector) { values.insert(values.end(), vector.begin(), vector.end()); }
};

struct Outcome {
  enum : std::uint8_t { cells, means, forces, moments, count };

  std::array<Quantity, count> quantities;
  std::uint64_t hash = 0;
};

Outcome run(const Case& settings, Device& device) {
  const Problem problem(settings.root(), {device.info()});
  const std::unique_ptr<Engine> engine = make_engine(problem, device);
  const Index steps = problem.model.clock.steps;
  Engine::Loads loads = {{0, engine->plain_loads()}};
  for (Index step = steps; step > 0; step -= 5) loads[step];
  while (engine->step() < steps) {
    // Passes of uneven length, as outputs cause them.
    engine->advance_to(std::min({engine->step() + 17, round_up(engine->step() + 1, round_steps), steps}), loads, false);
  }

  const Grid& grid = problem.settings.grid;
  std::vector<CellState> states(grid.count());
  std::vector<RowRequest> requests;
  for (Index row = 0; row < grid.rows(); ++row) requests.push_back({row, grid.all()[0], &states[row * grid.cells[0]]});
  engine->read(requests);

  Outcome outcome{.hash = engine->hash()};
  auto& [cells, means, forces, moments] = outcome.quantities;
  for (const CellState& state : states) {
    cells.add(state.velocity);
    cells.values.push_back(sound_speed * state.excess);
  }
  const Survey survey = engine->survey();
  const auto fluid_cells = static_cast<double>(problem.map.fluid_cells());
  means.add(survey.velocity / fluid_cells);
  means.add({sound_speed * survey.excess / fluid_cells, std::sqrt(survey.speed_squared / fluid_cells),
             std::sqrt(survey.largest_speed_squared)});
  for (const auto& [step, bodies] : loads) {
    for (const Load& load : bodies) {
      forces.add(load.force);
      moments.add(load.moment);
    }
  }
  // A load can be the small rest of its links' parts, each about a tenth of the speed.
  forces.least_size = 0.1 * std::sqrt(survey.largest_speed_squared * static_cast<double>(problem.walls.links.size()));
  moments.least_size = forces.least_size * norm(Point(grid.cells));
  return outcome;
}

double difference(const Quantity& expected, const Quantity& found) {
  double size = std::max(expected.least_size, std::numeric_limits<double>::min());
  double largest = 0;
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    const double apart = std::abs(found.values[i] - expected.values[i]);
    if (!std::isfinite(apart)) return Box::infinity;
    size = std::max(size, std::abs(expected.values[i]));
    largest = std::max(largest, apart);
  }
  return largest / size;
}

}  // namespace

Agreement compare_with_cpu(const Words& settings, Device& device) {
  const Case given({}, {}, settings);
  const Outcome found = run(given, device);
  const Outcome expected = run(given, *open_device(find_device("cpu")));
  constexpr std::array tolerances = {5e-3, 1e-5, 1e-12};
  Agreement agreement{.tolerance = tolerances[static_cast<int>(Settings(given.root()).precision)],
                      .has_same_bits = found.hash == expected.hash};
  for (int i = 0; i < Outcome::count; ++i) {
    agreement.difference = std::max(agreement.difference, difference(expected.quantities[i], found.quantities[i]));
  }
  return agreement;
}

}  // namespace meanfree::fluid
