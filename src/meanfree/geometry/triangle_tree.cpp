#include "meanfree/geometry/triangle_tree.hpp"

#include <numbers>
#include <span>

namespace meanfree {
namespace {

/// Van Oosterom and Strackee (1983).
double solid_angle(const Triangle& triangle, const Point& point) {
  const Point a = triangle[0] - point;
  const Point b = triangle[1] - point;
  const Point c = triangle[2] - point;
  const Point length{norm(a), norm(b), norm(c)};
  return 2 * std::atan2(dot(a, cross(b, c)),
                        length[0] * length[1] * length[2] + dot(length, Point{dot(b, c), dot(c, a), dot(a, b)}));
}

bool pierces(const Triangle& triangle, const Point& from, const Point& to) {
  const Point normal = area_vector(triangle);
  if ((dot(normal, from - triangle[0]) > 0) == (dot(normal, to - triangle[0]) > 0)) return false;
  Point side;
  for (int i = 0; i < 3; ++i) side[i] = dot(to - from, cross(triangle[i] - from, triangle[(i + 1) % 3] - from));
  // The slack lets no segment slip between two triangles.
  const double slack = 1e-9 * (std::abs(side[0]) + std::abs(side[1]) + std::abs(side[2]));
  return std::ranges::min(side) >= -slack || std::ranges::max(side) <= slack;
}

}  // namespace

TriangleTree::TriangleTree(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  if (!triangles_.empty()) build({0, std::ssize(triangles_)});
}

void TriangleTree::build(Range triangles) {
  const auto own = std::span(triangles_).subspan(triangles.begin, triangles.size());
  Node node;
  double total_area = 0;
  for (const Triangle& triangle : own) {
    for (const Point& corner : triangle) node.box.include(corner);
    const Point area = area_vector(triangle);
    node.area += area;
    node.center += norm(area) * centroid(triangle);
    total_area += norm(area);
  }
  node.center = total_area > 0 ? node.center / total_area : node.box.lower;
  for (int a = 0; a < 3; ++a) {
    node.radius_squared +=
        std::pow(std::max(node.center[a] - node.box.lower[a], node.box.upper[a] - node.center[a]), 2);
  }
  const bool is_leaf = own.size() <= 4;
  if (is_leaf) node.triangles = triangles;
  const std::size_t index = nodes_.size();
  nodes_.push_back(node);

  if (!is_leaf) {
    const Point size = node.box.size();
    const auto axis = std::ranges::max_element(size) - size.begin();
    const Index half = triangles.size() / 2;
    std::ranges::nth_element(own, own.begin() + half, {},
                             [axis](const Triangle& t) { return t[0][axis] + t[1][axis] + t[2][axis]; });
    build({triangles.begin, triangles.begin + half});
    build({triangles.begin + half, triangles.end});
  }
  nodes_[index].after = nodes_.size();
}

template <class Enter, class Visit>
void TriangleTree::walk(const Enter& enter, const Visit& visit) const {
  for (std::size_t i = 0; i < nodes_.size();) {
    const Node& node = nodes_[i];
    if (!enter(node)) {
      i = node.after;
      continue;
    }
    for (Index t = node.triangles.begin; t < node.triangles.end; ++t) visit(triangles_[t]);
    ++i;
  }
}

double TriangleTree::winding_number(const Point& point) const {
  double angle = 0;
  walk(
      [&](const Node& node) {
        const Point way = node.center - point;
        const double distance_squared = dot(way, way);
        if (distance_squared <= 5 * node.radius_squared) return true;
        angle += dot(node.area, way) / (distance_squared * std::sqrt(distance_squared));
        return false;
      },
      [&](const Triangle& triangle) { angle += solid_angle(triangle, point); });
  return angle / (4 * std::numbers::pi);
}

std::optional<Hit> TriangleTree::first_hit(const Point& from, const Point& to) const {
  Box around{from, from};
  around.include(to);
  std::optional<Hit> first;
  walk([&](const Node& node) { return node.box.overlaps(around); },
       [&](const Triangle& triangle) {
         if (!pierces(triangle, from, to)) return;
         const Point normal = area_vector(triangle);
         const double share = dot(triangle[0] - from, normal) / dot(to - from, normal);
         const Hit hit{share > 0 ? std::min(share, 1.0) : 0, normal};
         if (!first || hit.fraction < first->fraction) first = hit;
       });
  return first;
}

}  // namespace meanfree
