#include "meanfree/fluid/flow_estimate.hpp"

#include <fmt/format.h>

#include <numbers>

#include "meanfree/base/error.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/grid/row_formula.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree::fluid {
namespace {

using Extremes = FlowEstimate::Extremes;

/// Both ends, and times between them that no period of a formula falls in step with.
std::vector<double> sample_times(Variables uses, double end, int count) {
  if ((uses & in_time) == 0 || end == 0) return {0};
  std::vector<double> times = {0, end};
  for (int i = 1; i < count; ++i) times.push_back(end * std::fmod(i * std::numbers::phi, 1.0));
  std::ranges::sort(times);
  return times;
}

double finite(double value, const std::string& origin, const Grid& grid, const Point& position, double time) {
  if (std::isfinite(value)) return value;
  throw InputError(fmt::format("{}: is not finite at {}, t = {:g}; mend the formula there", origin,
                               format_point(position, grid.dimensions), time));
}

/// The extremes over all fluid cells of `measure(vector)`.
template <class Measure>
Extremes over_fluid(const Given<VectorFormula>& given, const MaterialMap& map, double time, const Measure& measure) {
  const Grid& grid = map.grid();
  Extremes all;
  if ((uses(given.formula) & in_space()) == 0) {
    Point value;
    for (int a = 0; a < 3; ++a)
      value[a] = finite(given.formula[a]({}, time), given.origin, grid, grid.center({}), time);
    all.include(measure(value));
    return all;
  }
  const auto parts = cpu::parallel_collect<Extremes>(grid.rows(), 256, [&](Range rows, std::vector<Extremes>& found) {
    auto formulas = row_formulas(given.formula, grid);
    Extremes part;
    for (Index row = rows.begin; row < rows.end; ++row) {
      const Cell first = grid.cell_at(0, row);
      const std::array values = {formulas[0].along(first, time), formulas[1].along(first, time),
                                 formulas[2].along(first, time)};
      map.for_each_fluid_span(row, [&](Range span) {
        for (Index x = span.begin; x < span.end; ++x) {
          const Point value{values[0][x], values[1][x], values[2][x]};
          if (!std::isfinite(norm(value)))
            finite(norm(value), given.origin, grid, grid.center(grid.cell_at(x, row)), time);
          part.include(measure(value));
        }
      });
    }
    found.push_back(part);
  });
  for (const Extremes& part : parts) all.include(part);
  return all;
}

/// The fewest fluid cells in a section across `axis`.
Index narrowest_section(const MaterialMap& map, int axis) {
  const Grid& grid = map.grid();
  std::vector<Index> open(grid.cells[axis], grid.count() / grid.cells[axis]);
  for (Index row = 0; !map.bodies().empty() && row < grid.rows(); ++row) {
    for (const Span& solid : map.solids(row)) {
      if (axis > 0) open[grid.cell_at(0, row)[axis]] -= solid.x.size();
      for (Index x = solid.x.begin; axis == 0 && x < solid.x.end; ++x) --open[x];
    }
  }
  return std::ranges::min(open);
}

}  // namespace

void Extremes::include(const Extremes& other) {
  *this = {std::min(lowest, other.lowest), std::max(highest, other.highest), sum + other.sum, count + other.count};
}

FlowEstimate::FlowEstimate(const Settings& settings, const MaterialMap& map)
    : settings_(settings), map_(map), face_points_(settings.faces.size()) {
  const Grid& grid = map.grid();
  Index wall_area = map.wetted_faces();
  for (int face = 0; face < std::ssize(settings.faces); ++face) {
    const Face& given = settings.faces[face];
    if (given.kind == FaceKind::periodic || given.kind == FaceKind::slip) continue;
    for_each_cell(grid.layer_at(face), [&](const Cell& cell) {
      if (map.material(cell) != 0) return;
      if (given.kind == FaceKind::wall || given.kind == FaceKind::moving_wall) ++wall_area;
      if (given.kind == FaceKind::wall) return;
      face_points_[face].push_back(grid.position(Point(cell) + Point::along(axis_of(face), 0.5 * outward_sign(face))));
    });
  }
  gap_ = 2 * grid.spacing * static_cast<double>(map.fluid_cells()) / static_cast<double>(wall_area);

  initial_speed_ = over_fluid(settings.initial_velocity, map, 0, norm).highest;
  if (const auto& given = settings.initial_pressure) {
    initial_pressure_ = over_fluid({{given->formula}, given->origin}, map, 0, [](const Point& p) { return p[0]; });
  }
  const Extremes outlets = outlet_pressures(0);
  const Extremes& reference = outlets.count > 0 ? outlets : initial_pressure_;
  if (reference.count > 0)
    reference_pressure_ = reference.spread() == 0 ? reference.lowest : reference.sum / reference.count;
}

FlowEstimate::Speed FlowEstimate::speed(double end) const {
  Speed fastest = face_speed(end);
  const auto consider = [&](double value, const char* source) {
    if (value > fastest.value) fastest = {value, source};
  };
  consider(initial_speed_, "the initial velocity");
  consider(forced_speed(end), "the acceleration");

  Extremes at_start = initial_pressure_;
  at_start.include(reference_pressure_);
  consider(std::sqrt(at_start.spread() / settings_.density), "the initial pressure");

  // Bernoulli's speed, unless friction holds the flow back first. Since sound carries the pressure, the lattice
  // must also be stiff enough for it: Bernoulli's speed gets at most the speed of sound.
  const double head = outlet_pressures(end).spread() / settings_.density;
  double length = Box::infinity;
  for (int face = 0; face < std::ssize(settings_.faces); ++face) {
    if (settings_.faces[face].kind == FaceKind::outlet)
      length = std::min(length, map_.grid().box().size()[axis_of(face)]);
  }
  const double bernoulli = std::sqrt(2 * head);
  const bool has_friction = std::isfinite(gap_);
  const double driven = terminal_speed(head / length, end);
  consider(std::max(has_friction ? std::min(driven, 2 * bernoulli) : driven, 0.1 * bernoulli),
           "the outlets' pressures");
  return fastest;
}

FlowEstimate::Speed FlowEstimate::face_speed(double end) const {
  const Grid& grid = map_.grid();
  Variables used = 0;
  for (const Face& face : settings_.faces) used |= uses(face.velocity.formula);
  const std::vector<double> times = sample_times(used, end, 200);
  std::vector<double> net_inflow(times.size());
  double largest_inflow = 0;
  const Face* largest_inlet = nullptr;

  Speed fastest;
  for (int face = 0; face < std::ssize(settings_.faces); ++face) {
    const Face& given = settings_.faces[face];
    const std::vector<Point>& points = face_points_[face];
    if (!given.moves()) continue;
    if (points.empty() && given.kind == FaceKind::inlet) {
      throw InputError(fmt::format("{}: bodies cover all of the inlet {}; let the fluid reach it",
                                   given.velocity.origin, face_name(face)));
    }
    std::vector<FormulaBatch> components(given.velocity.formula.begin(), given.velocity.formula.end());
    for (FormulaBatch& component : components) component.set(points);
    // What enters must pass the narrowest section, if the far face is the only way out.
    const bool passes_through = settings_.faces[face ^ 1].kind == FaceKind::outlet &&
                                std::ranges::count(settings_.faces, FaceKind::outlet, &Face::kind) == 1;
    const Index throat = passes_through ? narrowest_section(map_, axis_of(face)) : grid.count();

    for (std::size_t n = 0; n < times.size(); ++n) {
      for (FormulaBatch& component : components) component.set(time_variable, times[n]);
      const std::array values = {components[0].values(), components[1].values(), components[2].values()};
      double inflow = 0;
      double speed = 0;
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Point u{values[0][i], values[1][i], values[2][i]};
        speed = std::max(speed, finite(norm(u), given.velocity.origin, grid, points[i], times[n]));
        inflow -= outward_sign(face) * u[axis_of(face)];
      }
      if (speed > fastest.value) fastest = {speed, "the velocity on " + face_name(face)};
      if (throat == 0 && inflow != 0) {
        throw InputError(fmt::format("{}: bodies block the whole way from {} to the outlet; leave a gap",
                                     given.velocity.origin, face_name(face)));
      }
      const double squeezed = std::abs(inflow) / static_cast<double>(std::max<Index>(throat, 1));
      if (squeezed > (1 + 1e-9) * fastest.value)
        fastest = {squeezed, "the flow from " + face_name(face) + " at its narrowest"};
      net_inflow[n] += inflow;
      if (std::abs(inflow) > std::max(largest_inflow, 1e-3 * speed * static_cast<double>(points.size()))) {
        largest_inflow = std::abs(inflow);
        largest_inlet = &given;
      }
    }
  }
  const double imbalance = std::max(std::ranges::max(net_inflow), -std::ranges::min(net_inflow));
  if (largest_inlet != nullptr && imbalance > 0.01 * largest_inflow && outlet_pressures(0).count == 0) {
    throw InputError(
        fmt::format("{}: moves fluid through the face, but it has no way out; make a face that the fluid "
                    "reaches an outlet",
                    largest_inlet->velocity.origin));
  }
  return fastest;
}

Extremes FlowEstimate::outlet_pressures(double end) const {
  Extremes all;
  for (std::size_t face = 0; face < settings_.faces.size(); ++face) {
    const Face& given = settings_.faces[face];
    if (given.kind != FaceKind::outlet) continue;
    FormulaBatch pressure(given.pressure.formula);
    pressure.set(face_points_[face]);
    for (const double time : sample_times(given.pressure.formula.uses(), end, 200)) {
      pressure.set(time_variable, time);
      const Values values = pressure.values();
      for (std::size_t i = 0; const Point& point : face_points_[face]) {
        all.include(finite(values[i++], given.pressure.origin, map_.grid(), point, time));
      }
    }
  }
  return all;
}

double FlowEstimate::forced_speed(double end) const {
  const Given<VectorFormula>& given = settings_.acceleration;
  const bool is_uniform = (uses(given.formula) & in_space()) == 0;
  // Along a closed axis a uniform force only builds up a pressure, which the lattice must be stiff enough for.
  Point open;
  Point closed_length;
  for (int a = 0; a < map_.grid().dimensions; ++a) {
    const auto is_open = [&](bool upper) {
      return settings_.faces[face_of(a, upper)].kind <= FaceKind::outlet &&
             settings_.faces[face_of(a, upper)].kind != FaceKind::slip;
    };
    open[a] = !is_uniform || (is_open(false) && is_open(true)) ? 1 : 0;
    closed_length[a] = (1 - open[a]) * map_.grid().box().size()[a];
  }
  const auto size_along = [](const Point& scale) {
    return [scale](const Point& a) { return norm({scale[0] * a[0], scale[1] * a[1], scale[2] * a[2]}); };
  };
  double speed = 0;
  for (const double time : sample_times(uses(given.formula), end, is_uniform ? 200 : 8)) {
    speed = std::max(speed, terminal_speed(over_fluid(given, map_, time, size_along(open)).highest, end));
    if (is_uniform)
      speed = std::max(speed, std::sqrt(over_fluid(given, map_, time, size_along(closed_length)).highest));
  }
  return speed;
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
