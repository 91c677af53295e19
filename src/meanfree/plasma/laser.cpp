#include "meanfree/plasma/laser.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/base/physical_constants.hpp"

namespace meanfree::plasma {
namespace {

/// Less than this share of the energy, or of the intensity on the axis, counts as nothing.
constexpr double nothing = 1e-4;

/// The window may cut off this share of the energy.
constexpr double most_cut = 1e-3;

Point unit_vector(const Value& value, int dimensions) {
  const Point vector = value.point(value.list().size() == 3 ? 3 : dimensions);
  const double length = std::hypot(vector[0], vector[1], vector[2]);
  if (length == 0) value.fail("is zero; give a direction");
  return vector / length;
}

/// All that the window will cover.
Box swept_box(const Space& space, const Window& window) {
  Box box{space.used(space.lower), space.used(space.lower + space.size)};
  if (window.exists() && window.speed > 0) box.upper[window.axis] = Box::infinity;
  if (window.exists() && window.speed < 0) box.lower[window.axis] = -Box::infinity;
  return box;
}

/// The point of the box nearest to `on_axis` among those on the plane, if they meet.
Point nearest_on_plane(const Box& box, const Point& on_axis, const Point& normal) {
  const auto clamped = [&](double push) {
    return Point::from([&](int a) { return std::clamp(on_axis[a] + push * normal[a], box.lower[a], box.upper[a]); });
  };
  // Such a point is the clamped one of some point on the normal, and its height over the plane rises with that.
  double low = -1e40;
  double high = 1e40;
  for (int round = 0; round < 400; ++round) {
    const double middle = (low + high) / 2;
    (dot(clamped(middle) - on_axis, normal) < 0 ? low : high) = middle;
  }
  return clamped(high);
}

/// The share of a pulse's energy that passes before this time.
double share_before(double time, double peak_time, double duration) {
  return 0.5 * std::erfc(std::numbers::sqrt2 * (peak_time - time) / duration);
}

/// Where the beam is strongest on the part of its plane that the domain will hold.
Point find_source(const Value& table, const Laser& laser, const Space& space, const Window& window) {
  const Beam& beam = laser.beam;
  const Box box = swept_box(space, window);
  const double along = dot(laser.position - beam.focus, beam.direction);
  const Point on_axis = beam.focus + along * beam.direction;
  const Point source = nearest_on_plane(box, on_axis, beam.direction);
  const std::string span = fmt::format("the domain, which spans {} to {}", format_point(space.lower, space.dimensions),
                                       format_point(space.lower + space.size, space.dimensions));
  double cell = 0;
  double depth = 0;
  for (int a = 0; a < space.dimensions; ++a) {
    const double part = beam.direction[a];
    cell += std::abs(part) * space.spacing(a);
    if (part != 0)
      depth += space.periodic[a] ? Box::infinity : part * ((part > 0 ? box.upper : box.lower)[a] - source[a]);
  }
  if (std::abs(dot(source - on_axis, beam.direction)) > 1e-6 * cell) {
    table["position"].fail(
        fmt::format("the laser would emit nothing, since its plane misses {}; move it inside", span));
  }
  if (depth < cell) {
    table["direction"].fail(
        "the laser would emit nothing, since it points out of the domain from a face; turn it round");
  }
  const Point aside = source - on_axis;
  if (std::exp(-2 * dot(aside, aside) / (beam.waist * beam.waist * beam.spread(along))) < nothing) {
    table["focus"].fail(
        fmt::format("the laser would emit nothing, since its axis crosses its plane at {}, far outside {}; move the "
                    "focus or the position",
                    format_point(on_axis, space.dimensions), span));
  }
  return source;
}

/// From samples across the beam on its plane. Along a periodic axis that it does not travel on, the beam wraps around.
double share_outside(const Laser& laser, const Space& space, const Window& window) {
  const Beam& beam = laser.beam;
  const Box box = swept_box(space, window);
  const double along = dot(laser.position - beam.focus, beam.direction);
  const double step = 0.05 * beam.waist * std::sqrt(beam.spread(along));
  const Point first = space.dimensions == 2 ? cross(beam.direction, Point::along(2)) : beam.polarization;
  const Point second = space.used(cross(beam.direction, first));
  double all = 0;
  double outside = 0;
  for_each_cell({Range{-50, 50}, Range{-50, 50}, Range{0, 1}}, [&](const Cell& sample) {
    const Point across = Point(sample) + Point(0.5, 0.5, 0);
    const Point point = beam.focus + along * beam.direction + step * (across[0] * first + across[1] * second);
    bool is_outside = false;
    for (int a = 0; a < space.dimensions; ++a) {
      const double margin = laser.wraps_along(a, space) ? Box::infinity : 1e-6 * space.spacing(a);
      is_outside = is_outside || point[a] < box.lower[a] - margin || point[a] > box.upper[a] + margin;
    }
    const double power = std::exp(-2 * 0.05 * 0.05 * dot(across, across));
    all += power;
    outside += is_outside ? power : 0;
  });
  return outside / all;
}

void check_window(const Value& table, const Point& source, const Space& space, const Window& window, double peak_time,
                  double duration) {
  if (!window.exists() || window.speed == 0) return;
  const double cells = space.index_of(source[window.axis], window.axis) + 0.5;
  const auto length = static_cast<double>(space.cells[window.axis]);
  const double from_back = window.speed > 0 ? cells : length - cells;
  const auto time_at = [&](double shift) { return window.start + shift / std::abs(window.speed); };
  const double enters = from_back > length * (1 + 1e-9) ? time_at(from_back - length) : 0;
  const double leaves = time_at(from_back);
  const auto before = [&](double time) { return share_before(time, peak_time, duration); };
  const double early = before(enters) - before(0);
  const double late = 1 - before(leaves);
  if (early + late <= most_cut) return;
  table["position"].fail(
      fmt::format("the window would cut {:.3g}% of the laser short: it holds the plane from t = {:.4g} s to {:.4g} s, "
                  "and the pulse "
                  "leaves from {:.4g} s to {:.4g} s; {}",
                  100 * (early + late), enters, leaves, peak_time - 2 * duration, peak_time + 2 * duration,
                  late > early ? "move the plane towards the front, or set a later window.start"
                               : "move the plane into the domain"));
}

}  // namespace

double Laser::lateness(double time) const {
  return (beam.focus_time + dot(position - beam.focus, beam.direction) - si::light_speed * time) / beam.duration;
}

void require_in_time(const std::vector<Laser>& lasers, double end) {
  // A run may be cut short to try it out, and one of several lasers may be meant for later.
  const bool any_is_near = std::ranges::any_of(lasers, [&](const Laser& laser) { return laser.lateness(end) < 8; });
  for (const Laser& laser : lasers) {
    if (any_is_near && laser.lateness(end) < 1000) continue;
    throw InputError(
        fmt::format("{}.peak_time: the laser would emit nothing, since its peak leaves {:.3g} durations after the "
                    "run's end at {:.4g} s; give an earlier time, in seconds",
                    laser.origin, laser.lateness(end), end));
  }
}

Antenna Laser::antenna(const Space& space) const {
  const Point rises = Point::from([&](int a) { return beam.direction[a] * space.spacing(a); });
  const auto steepest = std::ranges::max_element(rises, {}, [](double rise) { return std::abs(rise); });
  // A plane that is meant to lie on nodes must not pass them by rounding.
  return {static_cast<int>(steepest - rises.begin()), rises / std::abs(*steepest),
          dot(position - space.lower, beam.direction) / std::abs(*steepest) + 1e-6};
}

bool Laser::is_on(double time, const Space& space) const {
  const double along = dot(position - beam.focus, beam.direction);
  const double curvature = std::abs(along) / beam.rayleigh_length() * Beam::last_exponent / beam.wavenumber;
  const double cells = 4 * norm(space.used(Point::from([&](int a) { return space.spacing(a); })));
  return std::abs(time - beam.focus_time - along) < std::sqrt(Beam::last_exponent) * beam.duration + curvature + cells;
}

double Laser::cells_per_wavelength(const Space& space) const {
  double phase = 0;
  for (int a = 0; a < space.dimensions; ++a) phase = std::max(phase, std::abs(beam.direction[a]) * space.spacing(a));
  return wavelength() / phase;
}

Laser read_laser(const Value& table, const Space& space, const Window& window) {
  table.allow({"wavelength", "a0", "waist", "duration", "peak_time", "position", "focus", "direction", "polarization"});
  Laser laser{{.dimensions = space.dimensions,
               .focus = table["focus"].point(space.dimensions),
               .direction = unit_vector(table["direction"], space.dimensions),
               .polarization = unit_vector(table["polarization"], 3),
               .wavenumber = 2 * std::numbers::pi / table["wavelength"].positive(),
               .waist = table["waist"].positive()},
              table["position"].point(space.dimensions),
              table["a0"].number()};
  Beam& beam = laser.beam;
  if (laser.a0 <= 0)
    table["a0"].fail(fmt::format("is {:g}, so the laser would emit nothing; give a number above 0", laser.a0));
  if (space.used(beam.direction) != beam.direction)
    table["direction"].fail("leaves the plane of a 2D case; give x and y alone");
  const double slant = dot(beam.polarization, beam.direction);
  if (std::abs(slant) > 0.01)
    table["polarization"].fail("is not at right angles to the direction; give a vector that is");
  beam.polarization = (beam.polarization - slant * beam.direction) / std::sqrt(1 - slant * slant);
  if (const double cells = laser.cells_per_wavelength(space); cells < 3) {
    table["wavelength"].fail(
        fmt::format("spans {:.3g} cells, and the grid carries no wave under 3; use about 20", cells));
  }

  const double duration = table["duration"].positive();
  const double peak_time = table["peak_time"].number();
  beam.duration = si::light_speed * duration;
  beam.focus_time = si::light_speed * peak_time + dot(beam.focus - laser.position, beam.direction);
  beam.amplitude =
      laser.a0 * beam.wavenumber * si::electron_mass * si::light_speed * si::light_speed / si::elementary_charge;
  laser.missed = share_before(0, peak_time, duration);
  if (1 - laser.missed < nothing) {
    table["peak_time"].fail(fmt::format(
        "the laser would emit nothing, since its pulse is over before the start; give about {:.3g}", 3 * duration));
  }
  check_window(table, find_source(table, laser, space, window), space, window, peak_time, duration);
  laser.outside = share_outside(laser, space, window);
  laser.origin = table.origin();
  return laser;
}

}  // namespace meanfree::plasma
