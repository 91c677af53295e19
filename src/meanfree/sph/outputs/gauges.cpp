#include "meanfree/sph/outputs/gauges.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/run/outputs/point_lists.hpp"

namespace meanfree::sph {

std::vector<Gauged> gauge(const Source& source, double time, std::span<const Point> points) {
  const State& state = source.engine().state;
  const Domain& domain = state.domain;
  Device& device = domain.device();
  std::vector<Index> numbers;
  std::vector<double> coordinates;
  for (Index i = 0; i < std::ssize(points); ++i) {
    if (!contains(domain.own_cells(), domain.space().cell_of(points[i]))) continue;
    numbers.push_back(i);
    coordinates.insert(coordinates.end(), points[i].begin(), points[i].end());
  }
  const Index count = std::ssize(numbers);
  pairs::Cloud<float> cloud(device, state.pairs.cloud.frame);
  cloud.sort({{device, "gauges", coordinates}, count, count});
  pairs::List<float> of_liquid(cloud, state.pairs.cloud);
  pairs::List<float> of_walls(cloud, state.wall_cloud);
  of_liquid.build();
  of_walls.build();
  Buffer<Sampled> liquid(device, "liquid at the gauges", 0);
  Buffer<std::array<float, 4>> walls(device, "walls at the gauges", 0);
  visit_back_end(device, [&](auto& on) {
    sample_liquid(on, of_liquid, state.constants(time), liquid);
    sample_walls(on, of_walls, state.constants(time), walls);
  });

  std::vector<double> rows;
  const std::vector<std::array<float, 4>> solid = walls.read({0, count});
  for (std::size_t i = 0; const Sampled& sums : liquid.read({0, count})) {
    rows.insert(rows.end(), sums.begin(), sums.end());
    rows.insert(rows.end(), solid[i].begin(), solid[i].end());
    ++i;
  }
  rows = gather_rows(domain.ranks(), std::move(numbers), std::move(rows));
  std::vector<Gauged> all;
  // Walls hold the liquid back only as far as its viscosity is real.
  const double viscosity = source.problem.settings.viscosity;
  const double grip = viscosity > 0 ? viscosity / (viscosity + source.problem.added_viscosity()) : 0;
  for (auto row = rows.begin(); row != rows.end(); row += liquid_numbers + 4) {
    const auto wall = row + liquid_numbers;
    const double liquid_share = std::max(row[volume], 1e-30);
    all.push_back(
        {(Point(row[0], row[1], row[2]) + grip * Point(wall[0], wall[1], wall[2])) / (liquid_share + grip * wall[3]),
         row[excess] / liquid_share * source.pressure_unit(), row[volume] / std::max(1 - wall[3], 0.1), wall[3]});
  }
  return all;
}

std::vector<double> gauge_heights(const Source& source, double time, std::span<const Point> points) {
  const Settings& settings = source.problem.settings;
  const Space& space = settings.space;
  const Point weight = settings.weight_at(0);
  int axis = space.dimensions - 1;
  for (int a = 0; a < space.dimensions; ++a) axis = std::abs(weight[a]) > std::abs(weight[axis]) ? a : axis;
  const auto levels = static_cast<Index>(std::ceil(2 * space.size[axis] / settings.spacing));
  const double step = space.size[axis] / static_cast<double>(levels);
  const auto at_once = static_cast<std::size_t>(divide_up(1 << 18, levels));
  std::vector<double> heights;
  for (std::size_t first = 0; first < points.size(); first += at_once) {
    std::vector<Point> columns;
    for (Point point : points.subspan(first, std::min(at_once, points.size() - first))) {
      for (Index level = 0; level <= levels; ++level) {
        point[axis] = space.lower[axis] + static_cast<double>(level) * step;
        columns.push_back(point);
      }
    }
    const std::vector<Gauged> found = gauge(source, time, columns);
    for (auto column = found.begin(); column != found.end(); column += levels + 1) {
      Index top = levels;
      while (top >= 0 && column[top].fill < 0.5) --top;
      const double past = top < 0         ? 1
                          : top == levels ? 0
                                          : (column[top].fill - 0.5) / (column[top].fill - column[top + 1].fill);
      heights.push_back((static_cast<double>(top) + past) * step);
    }
  }
  return heights;
}

}  // namespace meanfree::sph
