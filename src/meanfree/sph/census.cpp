#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/run/finite_values.hpp"
#include "meanfree/sph/problem.hpp"

namespace meanfree::sph {
namespace {

void require_seen(const Settings& settings, const Ranks& ranks, const Sites& sites) {
  std::vector<Index> counts(settings.liquids.size() + settings.bodies.size() + 1);
  for (const LiquidSite& site : sites.liquid) ++counts[site.liquid];
  for (const WallSite& site : sites.walls) ++counts[settings.liquids.size() + 1 + site.body];
  ranks.sum_each(counts);
  const Space& space = settings.space;
  const std::string mend = fmt::format("move or scale it (the domain spans {} to {} m), or use a smaller sph.spacing",
                                       format_point(space.lower, space.dimensions),
                                       format_point(space.lower + space.size, space.dimensions));
  for (std::size_t i = 0; i < settings.liquids.size(); ++i) {
    if (counts[i] == 0)
      throw InputError(fmt::format("{}: gets no particle outside the bodies and the earlier liquids; {}",
                                   settings.liquids[i].origin, mend));
  }
  for (std::size_t i = 0; const Body& body : settings.bodies) {
    if (counts[settings.liquids.size() + ++i] == 0)
      throw InputError(fmt::format("{}: body '{}' gets no particle; {}", body.place, body.name, mend));
  }
}

/// From the start, from a fall to the lowest point, and from any pull along periodic axes.
double estimate_speed(const Settings& settings, const Ranks& ranks, const Sites& sites, double spacing) {
  const Space& space = settings.space;
  double start = 0;
  for (const Point& velocity : velocities_of(settings, sites.liquid)) start = std::max(start, norm(velocity));
  double gained = 0;
  const int moments = uses(settings.gravity) != 0 ? 64 : 1;
  for (int moment = 0; moment < moments; ++moment) {
    const double time = settings.time.end.value_or(10) * moment / 63;
    const Point weight = settings.weight_at(time);
    const Point pull = settings.gravity_at(time) - weight;
    if (!std::isfinite(norm(weight) + norm(pull)))
      throw InputError(fmt::format("{}.gravity: is not finite at t = {:g} s; mend its formula", settings.origin, time));
    const Point lowest = Point::from([&](int a) { return space.lower[a] + (weight[a] > 0 ? space.size[a] : 0); });
    double fall = 0;
    for (const LiquidSite& site : sites.liquid)
      fall = std::max(fall, dot(weight, lowest - site.position) + norm(weight) * spacing / 2);
    // A film over a wall is the fastest that viscosity allows, and a turbulent channel the fastest that is real.
    double width = 0;
    for (int a = 0; a < space.dimensions; ++a)
      width = std::max(width, space.periodic[a] && settings.bodies.empty() ? 0 : space.size[a]);
    if (width == 0) width = std::ranges::max(space.used(space.size));
    const double depth = sites.dry == 0 ? width / 2 : width;
    const double driven = norm(pull) == 0 ? 0
                                          : std::min(norm(pull) * depth * depth / (2 * settings.viscosity),
                                                     15 * std::sqrt(norm(pull) * depth));
    gained = std::max({gained, std::sqrt(2 * fall + norm(pull) * width), driven});
  }
  // The liquid passes a body at up to twice its speed.
  std::vector<Box> boxes(settings.bodies.size());
  for (const WallSite& site : sites.walls) {
    if (site.body >= 0) boxes[site.body].include(site.position);
  }
  ranks.combine(std::span(boxes), [](const Box& a, const Box& b) { return a.joined(b); });
  for (std::size_t i = 0; const std::optional<Motion>& motion : settings.motions) {
    if (const Box& box = boxes[i++]; motion && box.lower[0] <= box.upper[0]) {
      try {
        start = std::max(start, 2 * motion->most_speed(box, settings.time.end.value_or(10)));
      } catch (const RunError& error) {
        throw InputError(error.what());
      }
    }
  }
  return std::hypot(ranks.max(start), ranks.max(gained));
}

}  // namespace

std::vector<float> dampings_at(const Settings& settings, std::span<const Point> points) {
  const int dimensions = settings.space.dimensions;
  const std::vector<double> rates =
      finite_values(settings.damping.value_or(0), points, dimensions, settings.origin, "damping");
  if (const auto least = std::ranges::min_element(rates); least != rates.end() && *least < 0) {
    throw InputError(fmt::format("{}: damping is {:.3g} at {}; give 0 or more everywhere, as with max(0, ...)",
                                 settings.origin, *least, format_point(points[least - rates.begin()], dimensions)));
  }
  return {rates.begin(), rates.end()};
}

Census::Census(const Settings& settings, const Ranks& ranks, double most_cells) {
  const Space& space = settings.space;
  const double each = std::max(settings.lattice_cells() / most_cells, 1.0);
  const double coarser = std::pow(each, 1.0 / space.dimensions);
  is_exact = each == 1;
  sites = lay_out(settings, ranks, coarser * settings.spacing);
  if (is_exact) require_seen(settings, ranks, *sites);
  if (settings.damping) {
    std::vector<Point> points(sites->liquid.size());
    std::ranges::transform(sites->liquid, points.begin(), &LiquidSite::position);
    dampings_at(settings, points);
  }
  liquid = each * static_cast<double>(ranks.sum(std::ssize(sites->liquid)));
  walls = each / coarser * static_cast<double>(ranks.sum(std::ssize(sites->walls)));
  sites->dry = ranks.sum(sites->dry);
  is_full = sites->dry == 0 && std::ranges::count(settings.faces, FaceKind::open) == 0;
  speed = estimate_speed(settings, ranks, *sites, coarser * settings.spacing);
  if (!is_exact) sites.reset();
}

Sites Census::take_sites(const Settings& settings, const Ranks& ranks) {
  if (std::optional<Sites> ready = std::exchange(sites, std::nullopt)) return std::move(*ready);
  Sites made = lay_out(settings, ranks, settings.spacing);
  require_seen(settings, ranks, made);
  return made;
}

std::vector<Point> velocities_of(const Settings& settings, std::span<const LiquidSite> sites) {
  std::vector<Point> velocities(sites.size());
  for (std::int32_t number = 0; const Liquid& liquid : settings.liquids) {
    std::vector<std::size_t> own;
    std::vector<Point> points;
    for (std::size_t i = 0; i < sites.size() && !is_zero(liquid.velocity); ++i) {
      if (sites[i].liquid == number) points.push_back(sites[own.emplace_back(i)].position);
    }
    for (int a = 0; a < 3; ++a) {
      const std::vector<double> values =
          finite_values(liquid.velocity[a], points, settings.space.dimensions, liquid.origin, "velocity");
      for (std::size_t n = 0; n < own.size(); ++n) velocities[own[n]][a] = values[n];
    }
    ++number;
  }
  return velocities;
}

}  // namespace meanfree::sph
