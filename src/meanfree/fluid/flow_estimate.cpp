#include "meanfree/fluid/flow_estimate.hpp"

#include <fmt/format.h>

#include <utility>

#include "meanfree/base/error.hpp"
#include "meanfree/geometry/bottleneck.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree::fluid {
namespace {

constexpr int times_sampled = 100;

double first_of(const Point& vector) { return vector[0]; }

Given<VectorFormula> as_vector(const Given<Formula>& scalar) { return {{scalar.formula}, scalar.origin}; }

}  // namespace

FlowEstimate::FlowEstimate(const Settings& settings, const MaterialMap& map, const Drainage& drainage)
    : settings_(settings), map_(map), face_points_(settings.faces.size()) {
  const Grid& grid = map.grid();
  std::vector<int> outlet_faces;
  for (int face = 0; face < std::ssize(settings.faces); ++face) {
    if (settings.faces[face].kind != FaceKind::outlet) continue;
    outlet_faces.push_back(face);
    length_ = std::max(length_, grid.box().size()[axis_of(face)]);
  }

  Index wall_area = map.wetted_faces();
  for (int face = 0; face < std::ssize(settings.faces); ++face) {
    const Face& given = settings.faces[face];
    if (given.kind == FaceKind::periodic || given.kind == FaceKind::slip) continue;
    std::vector<Cell> cells;
    for_each_cell(clipped(grid.layer_at(face), map.partition().own_cells()), [&](const Cell& cell) {
      if (map.material(cell) == 0 && drainage.is_driven_by(given, cell)) cells.push_back(cell);
    });
    if (given.kind == FaceKind::wall || given.kind == FaceKind::moving_wall)
      wall_area += ranks().sum(std::ssize(cells));
    if (given.kind == FaceKind::wall) continue;
    face_points_[face] = FacePoints(map, face, cells);
    if (given.kind == FaceKind::inlet && face_points_[face].count == 0) {
      throw InputError(
          fmt::format("{}: bodies leave no way from the inlet {} to an outlet; leave a gap of two cells or more",
                      given.velocity.origin, face_name(face)));
    }
    const bool is_crossed = !given.velocity.formula[axis_of(face)].is_zero();
    if (is_crossed) bottlenecks_[face] = find_bottleneck(map, std::move(cells), outlet_faces);
  }
  gap_ = 2 * grid.spacing * static_cast<double>(map.fluid_cells()) / static_cast<double>(wall_area);

  initial_speed_ = over_fluid(settings.initial_velocity, map, 0, norm).highest;
  if (const auto& given = settings.initial_pressure) {
    initial_pressure_ = over_fluid(as_vector(*given), map, 0, first_of);
  }
  const Extremes outlets = outlet_pressures(0);
  const Extremes& reference = outlets.count > 0 ? outlets : initial_pressure_;
  if (reference.count > 0) {
    reference_pressure_ = reference.spread() == 0 ? reference.lowest : reference.sum.value() / reference.count;
  }
}

Forecast FlowEstimate::until(double end) const {
  Forecast forecast;
  add_faces(end, forecast);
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
  for (std::size_t face = 0; face < settings_.faces.size(); ++face) {
    const auto own = telling_times(settings_.faces[face].velocity.formula, face_points_[face].few, end, times_sampled);
    times.insert(times.end(), own.begin(), own.end());
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());

  std::vector<double> net_inflow(times.size());
  double largest_inflow = 0;
  std::string largest_inlet;
  for (int face = 0; face < std::ssize(settings_.faces); ++face) {
    const Face& given = settings_.faces[face];
    const FacePoints& points = face_points_[face];
    if (!given.moves()) continue;
    const int axis = axis_of(face);
    double speed = 0;
    std::vector<ExactSum> sums(times.size());
    over_points(given.velocity, points.own, times, map_.grid().dimensions, [&](std::size_t n, const Point& u) {
      speed = std::max(speed, norm(u));
      sums[n] += -outward_sign(face) * u[axis];
    });
    speed = ranks().max(speed);
    ranks().sum_each(sums);
    std::vector<double> inflow(times.size());
    std::ranges::transform(sums, inflow.begin(), &ExactSum::value);
    forecast.consider(speed, "the velocity on " + face_name(face));
    std::ranges::transform(net_inflow, inflow, net_inflow.begin(), std::plus());
    const double flow = std::max(std::ranges::max(inflow), -std::ranges::min(inflow));
    if (flow <= 1e-3 * speed * static_cast<double>(points.count)) continue;

    const double squeezed = flow / static_cast<double>(bottlenecks_[face]);
    forecast.consider(squeezed, "the flow from " + face_name(face) + " at its narrowest", false);
    forecast.head = std::max(forecast.head, friction_rate() * squeezed * length_);
    forecast.frequency = std::max(forecast.frequency, follow(given.velocity.formula[axis], points.few, end).frequency);
    if (flow > largest_inflow) largest_inlet = given.velocity.origin;
    largest_inflow = std::max(largest_inflow, flow);
  }
  const double imbalance = std::max(std::ranges::max(net_inflow), -std::ranges::min(net_inflow));
  if (largest_inflow > 0 && imbalance > 0.01 * largest_inflow && outlet_pressures(0).count == 0) {
    throw InputError(
        largest_inlet +
        ": moves fluid through the face, but it has no way out; make a face that the fluid reaches an outlet");
  }
}

Extremes FlowEstimate::outlet_pressures(double end) const {
  Extremes all;
  for (std::size_t face = 0; face < settings_.faces.size(); ++face) {
    if (settings_.faces[face].kind != FaceKind::outlet) continue;
    const Given<VectorFormula> pressure = as_vector(settings_.faces[face].pressure);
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
  for (std::size_t face = 0; face < settings_.faces.size(); ++face) {
    const History history = follow(settings_.faces[face].pressure.formula, face_points_[face].few, end);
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
