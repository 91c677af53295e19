#include "meanfree/fluid/tracers/kind.hpp"

#include <fmt/format.h>

#include <numeric>

#include "meanfree/base/random.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/run/body_settings.hpp"

namespace meanfree::fluid {
namespace {

constexpr Index most_particles = 1'000'000'000'000;
constexpr Index at_once = 4096;
constexpr std::uint32_t trial_rounds = 64;

/// Places are drawn in the shape's box until they hit its fluid. For a sliver of that, these take some minutes.
constexpr double most_tries = 1e10;

Drag read_drag(const Value& table, const Settings& settings) {
  if (!table.find("diameter") && !table.find("density") && !table.find("gravity")) return {};
  for (const char* key : {"diameter", "density"}) {
    if (!table.find(key))
      table.fail(fmt::format("a particle with inertia needs both 'diameter' and 'density'; add '{}'", key));
  }
  const double diameter = table["diameter"].positive();
  const double density = table["density"].positive();
  const std::optional<Value> gravity = table.find("gravity");
  const Drag drag{density * diameter * diameter / (18 * settings.density * settings.viscosity),
                  diameter / settings.viscosity,
                  gravity ? (1 - settings.density / density) * gravity->point(settings.grid.dimensions) : Point{}};
  if (!(drag.relaxation_time > 1e-100 && drag.relaxation_time < 1e100)) {
    table["diameter"].fail(
        fmt::format("makes a relaxation time of {:g} s; give metres, and the density in kg/m^3", drag.relaxation_time));
  }
  return drag;
}

}  // namespace

TracerKind::TracerKind(const Value& table, const Settings& settings, const std::vector<Body>& bodies,
                       std::uint64_t seed, Index first_id)
    : region_(read_body(table, settings.grid.given_space(), {}, {"count", "diameter", "density", "gravity"})),
      name_(table["name"].file_name()),
      ids_{first_id, first_id + table["count"].count(1, most_particles)},
      drag_(read_drag(table, settings)),
      is_light_(table.find("density") && table["density"].number() < settings.density),
      bodies_(&bodies),
      seed_(seed),
      bounds_(settings.grid.box()) {
  const int dimensions = settings.grid.dimensions;
  bool is_in_domain = true;
  for (int a = 0; a < dimensions && !region_.is_container; ++a) {
    bounds_.lower[a] = std::max(bounds_.lower[a], region_.shape->bounds().lower[a]);
    bounds_.upper[a] = std::min(bounds_.upper[a], region_.shape->bounds().upper[a]);
    is_in_domain = is_in_domain && bounds_.lower[a] < bounds_.upper[a];
  }
  if (dimensions == 2) bounds_.lower[2] = bounds_.upper[2] = 0;

  std::vector<Index> trial_ids(at_once);
  std::iota(trial_ids.begin(), trial_ids.end(), 0);
  double tries = 0;
  double placed = 0;
  for (std::uint32_t attempt = 0; is_in_domain && attempt < trial_rounds && placed < 16; ++attempt, tries += at_once) {
    placed +=
        static_cast<double>(std::ranges::count_if(try_to_place(trial_ids, attempt), &std::optional<Point>::has_value));
  }
  if (placed > 0 && (tries / placed < 1000 || tries / placed * static_cast<double>(ids_.size()) < most_tries)) return;
  table.fail(fmt::format("the shape of '{}' holds {}; move or widen it (the domain spans {} to {})", name_,
                         is_in_domain ? "next to no fluid, for its bounds and its count" : "no part of the domain",
                         format_point(settings.grid.box().lower, dimensions),
                         format_point(settings.grid.box().upper, dimensions)));
}

std::vector<std::optional<Point>> TracerKind::try_to_place(std::span<const Index> ids, std::uint32_t attempt) const {
  std::vector<Point> points;
  for (const Index id : ids) {
    Random random(seed_, id, attempt);
    points.push_back(
        Point::from([&](int a) { return std::lerp(bounds_.lower[a], bounds_.upper[a], random.uniform()); }));
  }
  std::vector<std::optional<Point>> placed(points.begin(), points.end());
  const auto keep = [&](const Body& body, bool inside) {
    const std::vector<bool> found = body.shape->contains(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (found[i] != inside) placed[i].reset();
    }
  };
  keep(region_, true);
  for (const Body& body : *bodies_) {
    if (body.is_container || body.shape->bounds().overlaps(bounds_)) keep(body, false);
  }
  return placed;
}

std::vector<Point> TracerKind::starts(std::span<const Index> ids) const {
  std::vector<Point> points(ids.size());
  cpu::parallel_ranges(std::ssize(ids), at_once, [&](Range some) {
    std::vector<Index> left(some.size());
    std::iota(left.begin(), left.end(), some.begin);
    for (std::uint32_t attempt = 0; !left.empty(); ++attempt) {
      std::vector<Index> left_ids;
      for (const Index i : left) left_ids.push_back(ids[i]);
      std::vector<Index> missed;
      for (auto i = left.begin(); const std::optional<Point>& placed : try_to_place(left_ids, attempt)) {
        placed ? void(points[*i] = *placed) : missed.push_back(*i);
        ++i;
      }
      left = std::move(missed);
    }
  });
  return points;
}

std::vector<TracerKind> read_tracer_kinds(const Value& root, const Settings& settings,
                                          const std::vector<Body>& bodies) {
  const std::optional<Value> seed = root.find("seed");
  std::vector<TracerKind> kinds;
  for (const Value& table : root.tables("tracer")) {
    TracerKind kind(table, settings, bodies, seed ? seed->count(0) : 0, kinds.empty() ? 0 : kinds.back().ids().end);
    if (std::ranges::any_of(
            kinds, [&](const TracerKind& other) { return lower_case(other.name()) == lower_case(kind.name()); })) {
      table["name"].fail(fmt::format("an earlier tracer is called '{}' too; rename one", kind.name()));
    }
    kinds.push_back(std::move(kind));
  }
  return kinds;
}

}  // namespace meanfree::fluid
