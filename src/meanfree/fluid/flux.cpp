#include "meanfree/fluid/flux.hpp"

#include <numeric>

#include "meanfree/run/body_settings.hpp"

namespace meanfree::fluid {
namespace {

constexpr int furthest_shift = 3;

/// In cells. A centre that lies in the plane is behind it, whatever the rounding.
constexpr double hair = 1e-6;

}  // namespace

Flux::Flux(const Problem& problem, const Value& table)
    : problem_(problem), disc_(read_disc(table, problem.settings.grid.given_space())) {
  if (problem.plan) return;
  const auto is_empty = [&] { return !problem.ranks().any(!crossings_.empty()); };
  const Vec<Index, 2> taken = find_links(0);
  const Index in_front = taken[0];
  const Index behind = taken[1];
  bool is_whole = in_front + behind == 0 && !is_empty();
  for (int shift = 1; shift <= furthest_shift && !is_whole; ++shift) {
    is_whole = find_links(in_front > behind ? shift : -shift) == Vec<Index, 2>{} && !is_empty();
    if (in_front + behind == 0) break;
  }
  if (!is_whole) find_links(0);
  if (is_empty()) table.fail("crosses no fluid; move its 'center', or widen its 'radius'");
  weigh_pressures();
}

Vec<Index, 2> Flux::find_links(double shift) {
  const Settings& settings = problem_.settings;
  const MaterialMap& map = problem_.map;
  const Grid& grid = map.grid();
  const Streaming streaming(settings);
  cells_.clear();
  crossings_.clear();
  slivers_.clear();
  drags_.clear();
  std::map<Cell, Index> numbers;
  const auto number_of = [&](const Cell& cell) {
    const auto [entry, is_new] = numbers.try_emplace(cell, std::ssize(cells_));
    if (is_new) cells_.push_back(cell);
    return entry->second;
  };
  Vec<Index, 2> taken{};
  disc_.for_each_cell_near(grid, (std::abs(shift) + 2) * grid.spacing, [&](const Cell& cell, Index row) {
    if (!map.partition().owns(row) || map.material(cell) != 0) return;
    const double height = disc_.height_of(grid.center(cell)) / grid.spacing;
    const bool is_in_front = height > shift + hair;
    for (int q = 1; q < problem_.model.velocities; ++q) {
      const Landing landing = streaming.land(cell, q);
      // A slip face turns a link, and a sliding one drags fluid along itself.
      Point way = 0.5 * Point(link_offset(q) + link_offset(landing.face >= 0 ? q : landing.q));
      if (landing.face >= 0 && settings.faces[landing.face].kind == FaceKind::moving_wall)
        way[axis_of(landing.face)] = 0;
      const double other = height + dot(way, disc_.normal);
      const Point middle = grid.position(Point(cell) + 0.5 * way);
      if (is_in_front == (other > shift + hair) || !disc_.covers(middle)) continue;
      const std::optional<WallHit> hit = find_wall(map, streaming, cell, q);
      if (const int boundary = hit ? settings.boundary_of(hit->material) : landing.face; boundary >= 0) {
        const FaceKind kind = settings.boundary(boundary).kind;
        const bool is_open = kind == FaceKind::inlet || kind == FaceKind::outlet;
        if (is_open && dot(way, settings.outward(boundary)) > 0) ++taken[is_in_front ? 0 : 1];
        if (kind == FaceKind::moving_wall && is_in_front)
          drags_.push_back({boundary, q, grid.position(Point(cell) + 0.5 * Point(link_offset(q)))});
      } else if (hit) {
        if (hit->fraction > 0.5)
          slivers_.push_back({number_of(cell), q, (is_in_front ? 0.5 : -0.5) * (1 - 0.5 / hit->fraction)});
      } else if (is_in_front) {
        crossings_.push_back({{number_of(cell), number_of(landing.cell)},
                              {q, opposite(landing.q)},
                              {height, other},
                              weight(problem_.model.velocities, q) * (height - other)});
      }
    }
  });
  return problem_.ranks().sum(taken);
}

/// They give the value at height 0 of the straight line that fits the ends' pressures best.
void Flux::weigh_pressures() {
  std::vector<ExactSum> moments(3);
  for (const Crossing& crossing : crossings_) {
    for (const double height : crossing.heights) {
      for (int power = 0; power < 3; ++power) moments[power] += crossing.area * std::pow(height, power);
    }
  }
  problem_.ranks().sum_each(moments);
  const double area = moments[0].value();
  const double mean = moments[1].value() / area;
  const double variance = moments[2].value() / area - mean * mean;
  ExactSum resting;
  for (const Crossing& crossing : crossings_) {
    for (int end = 0; end < 2; ++end) {
      pressure_weights_.push_back(crossing.area / area * (1 - (crossing.heights[end] - mean) * mean / variance));
      resting += pressure_weights_.back() *
                 problem_.settings.hydrostatic_pressure(problem_.map.grid().center(cells_[crossing.ends[end]]));
    }
  }
  resting_pressure_ = problem_.model.reference_pressure + problem_.ranks().sum(resting).value();
}

std::vector<double> Flux::measure(Engine& engine) const {
  const Model& model = problem_.model;
  engine.reach(1);
  const std::vector<double> populations = engine.populations_of(cells_);
  std::vector<double> excesses(cells_.size());
  for (std::size_t i = 0; i < populations.size(); ++i) excesses[i / model.velocities] += populations[i];

  const double density = model.density_at(engine.step());
  std::vector<ExactSum> sums(2);
  for (auto share = pressure_weights_.begin(); const Crossing& crossing : crossings_) {
    const auto sent = [&](int end) {
      return populations[crossing.ends[end] * model.velocities + crossing.velocities[end]];
    };
    sums[0] += (sent(1) - sent(0)) / density;
    for (const Index end : crossing.ends) sums[1] += *share++ * excesses[end] / density;
  }
  for (const auto& [cell, q, share] : slivers_) {
    const double* own = &populations[cell * model.velocities];
    sums[0] += share * (own[opposite(q)] - own[q]) / density;
  }
  for (const auto& [face, q, position] : drags_) {
    const VectorFormula& given = problem_.settings.faces[face].velocity.formula;
    const Point velocity = Point::from([&](int a) { return given[a](position, model.clock.time(engine.step())); });
    sums[0] += moving_face_push(model.velocities, q) * dot(Point(link_offset(q)), velocity) / model.velocity_unit;
  }
  problem_.ranks().sum_each(sums);
  return {sums[0].value() * problem_.map.grid().cell_volume() / model.clock.step,
          resting_pressure_ + model.pressure_unit * sums[1].value()};
}

}  // namespace meanfree::fluid
