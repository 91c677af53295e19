#include "meanfree/fluid/section.hpp"

#include <numbers>
#include <numeric>

#include "meanfree/fluid/settings.hpp"

namespace meanfree::fluid {
namespace {

/// Across the disc.
constexpr double fewest_nodes = 48;
constexpr double most_nodes = 160;

/// A wall nearer to a node than this share of a step counts as this far.
constexpr double least_fraction = 1e-3;

/// Where a way from inside leaves the domain, and whether it meets friction there.
std::pair<double, bool> leave_domain(const Settings& settings, const Point& from, const Point& to) {
  const Box box = settings.grid.box();
  std::pair exit(Box::infinity, false);
  for (int a = 0; a < settings.grid.dimensions; ++a) {
    const double face = std::clamp(to[a], box.lower[a], box.upper[a]);
    if (face == to[a]) continue;
    const FaceKind kind = settings.faces[face_of(a, to[a] > face)].kind;
    exit = std::min(exit, {(face - from[a]) / (to[a] - from[a]), kind != FaceKind::slip && kind != FaceKind::periodic});
  }
  return exit;
}

}  // namespace

/// Its equation is: (neighbours + walls) u - the sum of the neighbours' u = 1. A wall at a fraction of a step counts as
/// one over that fraction, which is of second order (Gibou et al. 2002).
struct Section::Node {
  Index place;
  std::vector<Index> neighbours;
  double walls = 0;
};

Section::Section(const Disc& disc, const Settings& settings, const std::vector<Body>& bodies) {
  const Grid& grid = settings.grid;
  const double count = std::clamp(std::ceil(2 * disc.radius / grid.spacing), fewest_nodes, most_nodes);
  const double step = 2 * disc.radius / count;
  const Point across = cross(disc.normal, Point::along(std::abs(disc.normal[2]) < 0.5 ? 2 : 0));
  steps_[0] = (step / norm(across)) * across;
  steps_[1] = cross(disc.normal, steps_[0]);
  // A ring of nodes lies outside the rim. The raster is a little way into the fluid, clear of a tube's own end.
  const auto side = static_cast<Index>(count) + 2;
  raster_ = box_up_to({side, grid.dimensions == 3 ? side : 1, 1});
  first_ = disc.center + 0.5 * grid.spacing * disc.normal;
  for (int a = 0; a + 1 < grid.dimensions; ++a) first_ -= 0.5 * (count + 1) * steps_[a];
  const std::vector<Node> nodes = connect(disc, settings, bodies);
  area_ = static_cast<double>(nodes.size()) * std::pow(step, grid.dimensions - 1);
  solve(nodes);
}

Point Section::position(const Cell& node) const {
  return first_ + static_cast<double>(node[0]) * steps_[0] + static_cast<double>(node[1]) * steps_[1];
}

std::vector<Section::Node> Section::connect(const Disc& disc, const Settings& settings,
                                            const std::vector<Body>& bodies) const {
  std::vector<Point> points;
  for_each_cell(raster_, [&](const Cell& node) { points.push_back(position(node)); });
  std::vector<bool> is_wet = in_any(bodies, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    is_wet[i] = !is_wet[i] && disc.covers(points[i]) && settings.grid.box().overlaps({points[i], points[i]});
  }

  const int ways = 2 * (settings.grid.dimensions - 1);
  std::vector<Node> nodes;
  std::vector<Index> others;
  std::vector<Point> from;
  std::vector<Point> to;
  for_each_cell(raster_, [&](const Cell& node) {
    if (!is_wet[place_in(raster_, node)]) return;
    nodes.push_back({place_in(raster_, node)});
    for (int way = 0; way < ways; ++way) {
      others.push_back(place_in(raster_, node + outward_of(way)));
      from.push_back(points[nodes.back().place]);
      to.push_back(points[others.back()]);
    }
  });
  std::vector<double> fractions(from.size(), Box::infinity);
  for (const Body& body : bodies) {
    for (std::size_t i = 0; const std::optional<Hit>& hit : body.shape->hits(from, to)) {
      if (hit) fractions[i] = std::min(fractions[i], hit->fraction);
      ++i;
    }
  }
  const auto off_axis = [&](const Point& point) { return norm(cross(point - disc.center, disc.normal)); };
  for (std::size_t i = 0; i < from.size(); ++i) {
    Node& node = nodes[i / ways];
    double fraction = fractions[i];
    if (!disc.covers(to[i])) {
      fraction = std::min(fraction, (disc.radius - off_axis(from[i])) / (off_axis(to[i]) - off_axis(from[i])));
    }
    const auto [at_face, has_friction] = leave_domain(settings, from[i], to[i]);
    if (at_face < fraction + least_fraction && !has_friction) continue;
    fraction = std::min(fraction, at_face);
    if (is_wet[others[i]] && std::isinf(fraction)) {
      node.neighbours.push_back(others[i]);
    } else {
      node.walls += 1 / std::clamp(fraction, least_fraction, 1.0);
    }
  }
  return nodes;
}

/// By over-relaxation. With no walls the flow is even.
void Section::solve(const std::vector<Node>& nodes) {
  speeds_.resize(volume(raster_));
  for (const Node& node : nodes) speeds_[node.place] = 1;
  const Index side = raster_[0].size();
  const bool has_walls = std::ranges::any_of(nodes, [](const Node& node) { return node.walls > 0; });
  const double factor = 2 / (1 + std::numbers::pi / static_cast<double>(side));
  for (Index sweep = 0; has_walls && sweep < 6 * side; ++sweep) {
    for (const auto& [place, neighbours, walls] : nodes) {
      double sum = 1;
      for (const Index other : neighbours) sum += speeds_[other];
      speeds_[place] += factor * (sum / std::max(static_cast<double>(neighbours.size()) + walls, 1.0) - speeds_[place]);
    }
  }
  const double total = std::accumulate(speeds_.begin(), speeds_.end(), 0.0);
  for (const Node& node : nodes) speeds_[node.place] *= static_cast<double>(nodes.size()) / total;
}

double Section::profile(const Point& point) const {
  Point index;
  for (int a = 0; a < 2; ++a) index[a] = dot(point - first_, steps_[a]) / dot(steps_[a], steps_[a]);
  const Cell lowest = Cell::from([&](int a) { return static_cast<Index>(std::floor(index[a])); });
  double speed = 0;
  for_each_cell(clipped(moved(box_up_to({2, 2, 1}), lowest), raster_), [&](const Cell& node) {
    const Point apart = index - Point(node);
    speed += (1 - std::abs(apart[0])) * (1 - std::abs(apart[1])) * speeds_[place_in(raster_, node)];
  });
  return speed;
}

}  // namespace meanfree::fluid
