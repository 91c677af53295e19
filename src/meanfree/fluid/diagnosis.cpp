#include "meanfree/fluid/diagnosis.hpp"

#include <fmt/format.h>

namespace meanfree::fluid {
namespace {

struct Damage {
  Box not_finite;
  Point fastest_at;
  double fastest = 0;

  friend Damage operator+(const Damage& a, const Damage& b) {
    const Damage& faster = std::tie(a.fastest, a.fastest_at) > std::tie(b.fastest, b.fastest_at) ? a : b;
    return {a.not_finite.joined(b.not_finite), faster.fastest_at, faster.fastest};
  }
};

Damage find_damage(const Problem& problem, Engine& engine) {
  const Grid& grid = problem.settings.grid;
  const Index length = grid.cells[0];
  const Index at_once = divide_up(1 << 18, length);
  std::vector<CellState> states;
  Damage damage;
  const std::vector<Index> own = problem.partition().own_rows();
  for (Index first = 0; first < std::ssize(own); first += at_once) {
    const Index rows = std::min(at_once, std::ssize(own) - first);
    states.assign(rows * length, {});
    std::vector<RowRequest> requests;
    for (Index row = 0; row < rows; ++row) requests.push_back({own[first + row], {0, length}, &states[row * length]});
    engine.read(requests);
    for (Index i = 0; i < std::ssize(states); ++i) {
      const double speed = norm(states[i].velocity);
      const auto position = [&] { return grid.center(grid.cell_at(i % length, own[first + i / length])); };
      // Far above the speed of sound, numbers no longer tell of a flow.
      if (!(speed < 3) || !std::isfinite(states[i].excess)) {
        damage.not_finite.include(position());
      } else if (speed >= damage.fastest) {
        damage = damage + Damage{{}, position(), speed};
      }
    }
  }
  return problem.ranks().sum(damage);
}

std::string stability_advice(const Problem& problem) {
  const Model& model = problem.model;
  Words changes;
  if (model.collision != Collision::cumulant) changes.emplace_back("set fluid.collision = \"cumulant\"");
  if (!model.terms.eddies) changes.emplace_back("set fluid.turbulence = \"smagorinsky\"");
  if (problem.settings.precision == Precision::float16) changes.emplace_back("set fluid.precision = \"float32\"");
  changes.emplace_back(problem.settings.time.step ? "shorten time.step" : "lower fluid.mach");
  changes.push_back(fmt::format("use more cells (one has a Reynolds number of {:.3g})", model.cell_reynolds));
  return alternatives(changes);
}

}  // namespace

std::string diagnose(const Problem& problem, Engine& engine) {
  const Model& model = problem.model;
  const int dimensions = problem.settings.grid.dimensions;
  const Damage damage = find_damage(problem, engine);
  const std::string when = fmt::format("by step {} (t = {:.6g} s)", engine.step(), model.clock.time(engine.step()));
  const std::string step_advice =
      problem.settings.time.step ? "shorten or remove time.step" : "set fluid.speed to the largest speed in the flow";

  if (const Box& box = damage.not_finite; box.lower[0] <= box.upper[0]) {
    return fmt::format(
        "the flow diverged or became non-finite {}, around {}: in cells from {} to {}. If it passes the "
        "expected {:.3g} m/s, {}. Otherwise {}; and check that all formulas stay finite",
        when, format_point(box.center(), dimensions), format_point(box.lower, dimensions),
        format_point(box.upper, dimensions), model.forecast.speed, step_advice, stability_advice(problem));
  }
  const double speed = damage.fastest * model.velocity_unit;
  return fmt::format(
      "the flow became too fast for its lattice {}: {:.3g} m/s at {} is Mach {:.2f}, and the limit is {}. "
      "If that speed is real (the case expects {:.3g} m/s), {}. Otherwise {}",
      when, speed, format_point(damage.fastest_at, dimensions), model.mach(speed), mach_limit, model.forecast.speed,
      step_advice, stability_advice(problem));
}

}  // namespace meanfree::fluid
