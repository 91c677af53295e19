#include "meanfree/fluid/flow_estimate.hpp"

#include <fmt/format.h>

#include <utility>

#include "meanfree/base/error.hpp"
#include "meanfree/geometry/bottleneck.hpp"

namespace meanfree::fluid {
namespace {

constexpr int times_sampled = 100;

double first_of(const Point& vector) { return vector[0]; }

int main_axis(const Point& way) {
  return static_cast<int>(std::ranges::max_element(way, {}, [](double part) { return std::abs(part); }) - way.begin());
}

Given<VectorFormula> as_vector(const Given<Formula>& scalar) { return {{scalar.formula}, scalar.origin}; }

/// One for each own cell at the body.
FacePoints points_on_body(const MaterialMap& map, int material) {
  std::vector<Cell> cells;
  std::vector<Point> points;
  for (const Index row : map.partition().own_rows()) {
    for (const Cut& cut : map.cuts(row)) {
      const Cell cell = map.grid().cell_at(cut.x, row);
      if (cut.material != material || (!cells.empty() && cells.back() == cell)) continue;
      cells.push_back(cell);
      points.push_back(map.grid().position(Point(cell) + double{cut.fraction} * Point(offset_of(cut.direction))));
    }
  }
  return {map, cells, std::move(points)};
}

}  // namespace

FlowEstimate::FlowEstimate(const Settings& settings, const MaterialMap& map, const Drainage& drainage)
    : settings_(settings),
      map_(map),
      face_points_(first_opening + settings.openings.size()),
      bottlenecks_(face_points_.size()) {
  const Grid& grid = map.grid();
  std::vector<int> outlets = settings.boundaries();
  std::erase_if(outlets, [&](int boundary) { return settings.boundary(boundary).kind != FaceKind::outlet; });
  for (const int outlet : outlets) length_ = std::max(length_, settings.length_from(outlet));
  std::function<bool(const Cell&)> is_exit = [&](const Cell& cell) {
    return std::ranges::any_of(outlets, [&](int outlet) {
      if (outlet < first_opening) return !grid.contains(cell + outward_of(outlet));
      return std::ranges::any_of(map.cuts(cell), [&](const Cut& cut) { return meets_opening(settings, outlet, cut); });
    });
  };
  if (outlets.empty()) is_exit = nullptr;

  Index wall_area = map.wetted_faces();
  for (const int boundary : settings.boundaries()) {
    const Face& given = settings.boundary(boundary);
    if (given.kind == FaceKind::periodic || given.kind == FaceKind::slip) continue;
    std::vector<Cell> cells = cells_at(settings, map, boundary);
    std::erase_if(cells, [&](const Cell& cell) { return !drainage.is_driven_by(given, cell); });
    if (given.kind == FaceKind::wall || given.kind == FaceKind::moving_wall)
      wall_area += ranks().sum(std::ssize(cells));
    if (given.kind == FaceKind::wall) continue;
    const Point outward = settings.outward(boundary);
    std::vector<Point> points;
    for (const Cell& cell : cells) points.push_back(grid.position(Point(cell) + 0.5 * outward));
    face_points_[boundary] = FacePoints(map, cells, std::move(points));
    if (given.kind == FaceKind::inlet && face_points_[boundary].count == 0) {
      throw InputError(
          fmt::format("{}: bodies leave no way from the inlet {} to an outlet; leave a gap of two cells or more",
                      given.velocity.origin, settings.name_of(boundary)));
    }
    const bool is_crossed = !given.velocity.formula[main_axis(outward)].is_zero();
    if (is_crossed) bottlenecks_[boundary] = find_bottleneck(map, std::move(cells), is_exit);
  }
  for (int material = 1; const Given<VectorFormula>& velocity : settings.surface_velocities) {
    surface_points_.push_back(is_zero(velocity.formula) ? FacePoints() : points_on_body(map, material));
    ++material;
  }
  gap_ = 2 * grid.spacing * static_cast<double>(map.fluid_cells()) / static_cast<double>(wall_area);

  initial_speed_ = over_fluid(settings.initial_velocity, map, 0, norm).highest;
  if (const auto& given = settings.initial_pressure) {
    initial_pressure_ = over_fluid(as_vector(*given), map, 0, first_of);
  }
  const Extremes at_outlets = outlet_pressures(0);
  const Extremes& reference = at_outlets.count > 0 ? at_outlets : initial_pressure_;
  if (reference.count > 0) {
    reference_pressure_ = reference.spread() == 0 ? reference.lowest : reference.sum.value() / reference.count;
  }
}

Forecast FlowEstimate::until(double end) const {
  Forecast forecast;
  add_faces(end, forecast);
  add_surfaces(end, forecast);
  forecast.consider(initial_speed_, "the initial velocity");
  Extremes at_start = initial_pressure_;
  at_start.include(reference_pressure_);
  forecast.consider(std::sqrt(at_start.spread() / settings_.density), "the initial pressure");
  add_acceleration(end, forecast);
  add_outlets(end, forecast);
  return forecast;
}

void FlowEstimate::add_faces(double end, Forecast& forecast) const {
  std::vector<double> times;
  for (const int face : settings_.boundaries()) {
    const auto own =
        telling_times(settings_.boundary(face).velocity.formula, face_points_[face].few, end, times_sampled);
    times.insert(times.end(), own.begin(), own.end());
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());

  std::vector<double> net_inflow(times.size());
  double largest_inflow = 0;
  std::string largest_inlet;
  for (const int face : settings_.boundaries()) {
    const Face& given = settings_.boundary(face);
    const FacePoints& points = face_points_[face];
    if (!given.moves()) continue;
    const Point outward = settings_.outward(face);
    const int axis = main_axis(outward);
    // The cells at a tilted disc are more than its area.
    const Section* section = face < first_opening ? nullptr : &settings_.opening(face).section;
    const double share = section == nullptr ? 1
                                            : section->area() * map_.grid().spacing / map_.grid().cell_volume() /
                                                  static_cast<double>(points.count);
    double speed = 0;
    std::vector<ExactSum> sums(times.size());
    over_points(given.velocity, points.own, times, map_.grid().dimensions, [&](std::size_t n, const Point& u) {
      speed = std::max(speed, norm(u));
      sums[n] += -share * dot(outward, u);
    });
    speed = ranks().max(speed);
    ranks().sum_each(sums);
    std::vector<double> inflow(times.size());
    std::ranges::transform(sums, inflow.begin(), &ExactSum::value);
    forecast.consider(speed, "the velocity on " + settings_.name_of(face));
    std::ranges::transform(net_inflow, inflow, net_inflow.begin(), std::plus());
    const double flow = std::max(std::ranges::max(inflow), -std::ranges::min(inflow));
    if (flow <= 1e-3 * speed * static_cast<double>(points.count)) continue;

    const double squeezed = flow / static_cast<double>(bottlenecks_[face]);
    forecast.consider(squeezed, "the flow from " + settings_.name_of(face) + " at its narrowest", false);
    forecast.head = std::max(forecast.head, friction_rate() * squeezed * length_);
    forecast.frequency = std::max(forecast.frequency, follow(given.velocity.formula[axis], points.few, end).frequency);
    if (flow > largest_inflow) largest_inlet = given.velocity.origin;
    largest_inflow = std::max(largest_inflow, flow);
  }
  const double imbalance = std::max(std::ranges::max(net_inflow), -std::ranges::min(net_inflow));
  if (largest_inflow > 0 && imbalance > 0.01 * largest_inflow && outlet_pressures(0).count == 0) {
    throw InputError(largest_inlet +
                     ": moves fluid in or out, but it has no way out or in; make a face that the fluid reaches an "
                     "outlet, or give an opening a pressure");
  }
}

void FlowEstimate::add_surfaces(double end, Forecast& forecast) const {
  for (std::size_t body = 0; body < surface_points_.size(); ++body) {
    const Given<VectorFormula>& given = settings_.surface_velocities[body];
    const FacePoints& points = surface_points_[body];
    if (points.count == 0) continue;
    double speed = 0;
    over_points(given, points.own, telling_times(given.formula, points.few, end, times_sampled), map_.grid().dimensions,
                [&](std::size_t, const Point& u) { speed = std::max(speed, norm(u)); });
    forecast.consider(ranks().max(speed), "the surface of " + map_.bodies()[body].name);
  }
}

Extremes FlowEstimate::outlet_pressures(double end) const {
  Extremes all;
  for (const int face : settings_.boundaries()) {
    if (settings_.boundary(face).kind != FaceKind::outlet) continue;
    const Given<VectorFormula> pressure = as_vector(settings_.boundary(face).pressure);
    over_points(pressure, face_points_[face].own,
                telling_times(pressure.formula, face_points_[face].few, end, times_sampled), map_.grid().dimensions,
                [&](std::size_t, const Point& value) { all.include(value[0]); });
  }
  return ranks().sum(all);
}

void FlowEstimate::add_outlets(double end, Forecast& forecast) const {
  // Hydrostatic parts that cancel leave only their rounding.
  const double rounding =
      1e-12 * (std::abs(reference_pressure_) + norm(settings_.hydrostatic_gradient) * norm(map_.grid().box().size()));
  const double spread = outlet_pressures(end).spread();
  const double head = spread > rounding ? spread / settings_.density : 0;
  const bool is_driven = head > 0 || !is_zero(settings_.acceleration.formula);
  forecast.is_pressure_driven = is_driven && settings_.count(FaceKind::outlet) > 1;
  if (head == 0) return;

  // Friction, or else the loss of a jet at Bernoulli's speed, holds the flow back.
  const double driven = terminal_speed(head / length_, end);
  forecast.consider(std::isfinite(gap_) ? std::min(driven, 2 * std::sqrt(2 * head)) : driven, "the outlets' pressures");
  forecast.head = std::max(forecast.head, head);
  for (const int face : settings_.boundaries()) {
    const History history = follow(settings_.boundary(face).pressure.formula, face_points_[face].few, end);
    forecast.frequency = std::max(forecast.frequency, history.frequency);
  }
}

void FlowEstimate::add_acceleration(double end, Forecast& forecast) const {
  const Grid& grid = map_.grid();
  const Given<VectorFormula>& given = settings_.acceleration;
  const bool is_uniform = (uses(given.formula) & in_space()) == 0;
  const std::array places = {grid.position(0.5 * Point(grid.cells)), grid.position(0.3 * Point(grid.cells))};
  Given<VectorFormula> driving = given;
  for (int a = 0; a < grid.dimensions && is_uniform; ++a) {
    if (settings_.is_open_along(a)) continue;
    // Along a closed axis a uniform force only builds up a pressure, which the lattice must be stiff enough for.
    const Given<VectorFormula> pressing{{std::exchange(driving.formula[a], 0)}, given.origin};
    for (const double time : telling_times(pressing.formula, places, end, 1)) {
      forecast.consider(std::sqrt(over_fluid(pressing, map_, time, norm).highest * grid.box().size()[a]),
                        "the acceleration");
    }
  }
  for (const double time : telling_times(driving.formula, places, end, is_uniform ? times_sampled : 4)) {
    forecast.consider(terminal_speed(over_fluid(driving, map_, time, norm).highest, end), "the acceleration");
  }
}

/// The least of free acceleration, laminar flow on the axis of a pipe, and turbulent flow in one.
double FlowEstimate::terminal_speed(double acceleration, double end) const {
  if (acceleration == 0) return 0;
  const bool has_walls = std::isfinite(gap_);
  const bool varies = (uses(settings_.acceleration.formula) & in_space()) != 0;
  // A force that varies in space is held back by the shear that it makes, walls or none.
  const double widest = std::ranges::max(map_.grid().box().size());
  const double radius = has_walls ? std::min(gap_, 2 * widest) : varies ? widest / 2 : Box::infinity;
  const double laminar = acceleration * radius * radius / (4 * settings_.viscosity);
  const double turbulent = 20 * std::sqrt(acceleration * radius);
  return std::min({acceleration * end, laminar, turbulent});
}

}  // namespace meanfree::fluid
