#include "meanfree/fluid/sampling.hpp"

#include <fmt/format.h>

#include <numbers>

#include "meanfree/base/error.hpp"
#include "meanfree/base/hash.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/grid/row_formula.hpp"

namespace meanfree::fluid {
namespace {

[[noreturn]] void refuse(const std::string& origin, const Point& position, int dimensions, double time) {
  throw InputError(fmt::format("{}: is not finite at {}, t = {:g}; mend the formula there", origin,
                               format_point(position, dimensions), time));
}

/// Spreads evenly between 0 and 1, with no period.
double golden_share(int i) { return std::fmod(i * std::numbers::phi, 1.0); }

}  // namespace

FacePoints::FacePoints(const MaterialMap& map, const std::vector<Cell>& cells, std::vector<Point> points)
    : own(std::move(points)), count(map.partition().ranks().sum(std::ssize(cells))) {
  struct Drawn {
    std::uint64_t lot;
    Point point;
  };
  const auto keep_lowest = [](std::vector<Drawn> all) {
    std::vector<Drawn> lowest(std::min<std::size_t>(all.size(), 16));
    std::ranges::partial_sort_copy(all, lowest, {}, &Drawn::lot, &Drawn::lot);
    return lowest;
  };
  std::vector<Drawn> drawn;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    drawn.push_back({scramble<std::uint64_t>(map.grid().number_of(cells[i]) + 1), own[i]});
  }
  for (const Drawn& one : keep_lowest(map.partition().ranks().gather_to_all(keep_lowest(std::move(drawn))))) {
    few.push_back(one.point);
  }
}

Extremes over_fluid(const Given<VectorFormula>& given, const MaterialMap& map, double time,
                    double (*measure)(const Point&)) {
  const Grid& grid = map.grid();
  Extremes all;
  if ((uses(given.formula) & in_space()) == 0) {
    over_points(given, std::array{grid.center({})}, {&time, 1}, grid.dimensions,
                [&](std::size_t, const Point& value) { all.include(measure(value)); });
    return all;
  }
  const auto parts = cpu::parallel_collect<Extremes>(grid.rows(), 256, [&](Range rows, std::vector<Extremes>& found) {
    auto formulas = row_formulas(given.formula, grid);
    Extremes part;
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (!map.partition().owns(row)) continue;
      const Cell first = grid.cell_at(0, row);
      const std::array values = {formulas[0].along(first, time), formulas[1].along(first, time),
                                 formulas[2].along(first, time)};
      map.for_each_fluid_span(row, [&](Range span) {
        for (Index x = span.begin; x < span.end; ++x) {
          const Point value{values[0][x], values[1][x], values[2][x]};
          if (!std::isfinite(dot(value, value))) {
            refuse(given.origin, grid.center(grid.cell_at(x, row)), grid.dimensions, time);
          }
          part.include(measure(value));
        }
      });
    }
    found.push_back(part);
  });
  for (const Extremes& part : parts) all = all + part;
  return map.partition().ranks().sum(all);
}

void over_points(const Given<VectorFormula>& given, std::span<const Point> points, std::span<const double> times,
                 int dimensions, const std::function<void(std::size_t, const Point&)>& visit) {
  if (points.empty()) return;
  std::vector<FormulaBatch> components(given.formula.begin(), given.formula.end());
  for (FormulaBatch& component : components) component.set(points);
  for (std::size_t n = 0; n < times.size(); ++n) {
    for (FormulaBatch& component : components) component.set(time_variable, times[n]);
    const std::array values = {components[0].values(), components[1].values(), components[2].values()};
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point value{values[0][i], values[1][i], values[2][i]};
      if (!std::isfinite(dot(value, value))) refuse(given.origin, points[i], dimensions, times[n]);
      visit(n, value);
    }
  }
}

History follow(const Formula& formula, std::span<const Point> points, double end) {
  constexpr int samples = 20'000;
  History history;
  if ((formula.uses() & in_time) == 0 || points.empty() || end == 0) return history;
  std::vector<double> times;
  for (int i = 0; i <= samples; ++i) times.push_back(end * (i / double{samples}));
  FormulaBatch batch(formula);
  batch.set(time_variable, times);

  double widest = -1;
  for (const Point& point : points.first((formula.uses() & in_space()) != 0 ? points.size() : 1)) {
    for (int a = 0; a < 3; ++a) batch.set(a, point[a]);
    const std::span values(batch.values().data, times.size());
    const auto [lowest, highest] = std::ranges::minmax_element(values);
    const double range = *highest - *lowest;
    if (!std::isfinite(range) || range <= widest) continue;
    widest = range;
    double travel = 0;
    for (int i = 0; i < samples; ++i) travel += std::abs(values[i + 1] - values[i]);
    history = {{times[lowest - values.begin()], times[highest - values.begin()]},
               travel > 2.5 * range ? std::numbers::pi * travel / (range * end) : 0};
  }
  return history;
}

std::vector<double> telling_times(const VectorFormula& vector, std::span<const Point> points, double end, int count) {
  if ((uses(vector) & in_time) == 0 || end == 0) return {0};
  std::vector<double> times = {end};
  for (int i = 0; i < count; ++i) times.push_back(end * golden_share(i));
  for (const Formula& component : vector) {
    std::ranges::copy(follow(component, points, end).turning_times, std::back_inserter(times));
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace meanfree::fluid
