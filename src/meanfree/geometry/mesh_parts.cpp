#include "meanfree/geometry/mesh_parts.hpp"

#include <map>
#include <numeric>
#include <span>

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/geometry/triangle_tree.hpp"

namespace meanfree {
namespace {

using Corners = std::array<int, 3>;

struct Mesh {
  std::vector<Point> vertices;
  std::vector<Corners> triangles;

  Triangle triangle(int t) const {
    return {vertices[triangles[t][0]], vertices[triangles[t][1]], vertices[triangles[t][2]]};
  }
};

/// A side of a triangle. Sides with the same two vertices have the same key.
struct Side {
  std::uint64_t key;
  int triangle;
  int from;
  int to;
};

/// Triangles that hang together, and the sides of theirs that have no partner.
struct Surface {
  std::vector<int> triangles;
  std::vector<Side> rim;
};

/// Joins vertices within a millionth of the mesh's size, and drops the triangles that this collapses.
Mesh weld(const std::vector<Triangle>& triangles) {
  Box bounds;
  for (const Triangle& triangle : triangles) {
    for (const Point& corner : triangle) bounds.include(corner);
  }
  const double bins_per_length = (1 << 20) / std::max(std::ranges::max(bounds.size()), 1e-300);
  std::vector<std::pair<std::uint64_t, int>> binned;
  for (const Triangle& triangle : triangles) {
    for (const Point& corner : triangle) {
      std::uint64_t bin = 0;
      for (const double along : corner - bounds.lower) bin = (bin << 21) + std::llround(along * bins_per_length);
      binned.emplace_back(bin, static_cast<int>(binned.size()));
    }
  }
  std::ranges::sort(binned);
  Mesh mesh{{}, std::vector<Corners>(triangles.size())};
  for (std::size_t i = 0; i < binned.size(); ++i) {
    const auto [bin, corner] = binned[i];
    if (i == 0 || bin != binned[i - 1].first) mesh.vertices.push_back(triangles[corner / 3][corner % 3]);
    mesh.triangles[corner / 3][corner % 3] = static_cast<int>(mesh.vertices.size()) - 1;
  }
  std::erase_if(mesh.triangles, [](const Corners& c) { return c[0] == c[1] || c[1] == c[2] || c[2] == c[0]; });
  return mesh;
}

/// Calls `visit(sides)` for each edge of `triangles`, with the sides that lie on it.
template <class Visit>
void for_each_edge(const Mesh& mesh, const std::vector<int>& triangles, const Visit& visit) {
  std::vector<Side> sides;
  for (const int t : triangles) {
    for (int i = 0; i < 3; ++i) {
      const int from = mesh.triangles[t][i];
      const int to = mesh.triangles[t][(i + 1) % 3];
      sides.push_back({(static_cast<std::uint64_t>(std::min(from, to)) << 32) + std::max(from, to), t, from, to});
    }
  }
  std::ranges::stable_sort(sides, {}, &Side::key);
  for (auto begin = sides.begin(); begin != sides.end();) {
    const auto end = std::find_if(begin, sides.end(), [&](const Side& side) { return side.key != begin->key; });
    visit(std::span<const Side>(begin, end));
    begin = end;
  }
}

std::vector<Side> find_rim(const Mesh& mesh, const std::vector<int>& triangles) {
  std::vector<Side> rim;
  for_each_edge(mesh, triangles, [&](std::span<const Side> sides) {
    const auto rising = std::ranges::count_if(sides, [](const Side& side) { return side.from < side.to; });
    if (2 * rising != std::ssize(sides)) rim.push_back(sides[0]);
  });
  return rim;
}

/// Splits the mesh into surfaces, and turns the triangles of each the way that most of its area faces.
std::vector<Surface> orient(Mesh& mesh) {
  struct Neighbour {
    int triangle = -1;
    bool disagrees = false;
  };
  std::vector<int> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::array<Neighbour, 3>> neighbours(all.size());
  for_each_edge(mesh, all, [&](std::span<const Side> sides) {
    for (std::size_t i = 0; sides.size() == 2 && i < 2; ++i) {
      *std::ranges::find(neighbours[sides[i].triangle], -1, &Neighbour::triangle) = {sides[1 - i].triangle,
                                                                                     sides[0].from == sides[1].from};
    }
  });

  std::vector<Surface> surfaces;
  std::vector<int> facing(all.size());
  for (const int seed : all) {
    if (facing[seed] != 0) continue;
    facing[seed] = 1;
    std::vector<int> found = {seed};
    double vote = 0;
    for (std::size_t next = 0; next < found.size(); ++next) {
      const int t = found[next];
      vote += facing[t] * norm(area_vector(mesh.triangle(t)));
      for (const auto [other, disagrees] : neighbours[t]) {
        if (other < 0 || facing[other] != 0) continue;
        facing[other] = disagrees ? -facing[t] : facing[t];
        found.push_back(other);
      }
    }
    for (const int t : found) {
      if ((facing[t] < 0) != (vote < 0)) std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
    }
    surfaces.push_back({found, find_rim(mesh, found)});
  }
  return surfaces;
}

/// The mean winding number just inside a surface: 1 if it is closed, 0.8 for half a sphere, 0.5 if it is flat.
double closedness(const Mesh& mesh, const Surface& surface, const TriangleTree& open_surfaces) {
  const std::size_t stride = (surface.triangles.size() / 500) | 1U;
  double sum = 0;
  double total_area = 0;
  for (std::size_t i = 0; i < surface.triangles.size(); i += stride) {
    const Triangle triangle = mesh.triangle(surface.triangles[i]);
    const double area = norm(area_vector(triangle));
    if (area == 0) continue;
    // Across the triangle the number steps by 1, so one side gives both.
    const Point behind = centroid(triangle) - (1e-5 / std::sqrt(area)) * area_vector(triangle);
    sum += area * (std::abs(open_surfaces.winding_number(behind) - 0.5) + 0.5);
    total_area += area;
  }
  return total_area > 0 ? sum / total_area : 0;
}

/// Whether the surface ends as a duct or a cup does: in an opening as wide as its inside, square to its walls.
bool has_mouth(const Mesh& mesh, const Surface& surface) {
  std::multimap<int, const Side*> unvisited;
  for (const Side& side : surface.rim) unvisited.emplace(side.from, &side);
  const Point origin = mesh.vertices[surface.rim[0].from];
  double volume = 0;
  double area = 0;
  for (const int t : surface.triangles) {
    volume += dot(area_vector(mesh.triangle(t)), mesh.triangle(t)[0] - origin) / 3;
    area += norm(area_vector(mesh.triangle(t)));
  }

  double widest_mouth = 0;
  while (!unvisited.empty()) {
    const Point start = mesh.vertices[unvisited.begin()->first];
    std::vector<const Side*> loop;
    Point opening;
    for (auto next = unvisited.begin(); next != unvisited.end(); next = unvisited.find(loop.back()->to)) {
      loop.push_back(next->second);
      unvisited.erase(next);
      opening += area_vector({start, mesh.vertices[loop.back()->to], mesh.vertices[loop.back()->from]});
    }
    volume += dot(opening, start - origin) / 3;
    double length = 0;
    double flat_length = 0;
    for (const Side* side : loop) {
      const Point wall = area_vector(mesh.triangle(side->triangle));
      const double side_length = norm(mesh.vertices[side->to] - mesh.vertices[side->from]);
      length += side_length;
      flat_length += side_length * std::abs(dot(wall, opening)) / (norm(wall) * norm(opening));
    }
    // A sliver is a crack, whichever way it faces. A disc has an area of 0.08 times its rim's length squared.
    const bool is_mouth = flat_length < 0.3 * length && norm(opening) > 0.01 * length * length && loop.size() > 3;
    if (is_mouth) widest_mouth = std::max(widest_mouth, norm(opening));
  }
  // A round duct's section is 4 pi (volume / area)^2.
  return widest_mouth > 8 * std::pow(volume / area, 2) && widest_mouth < 0.5 * area;
}

}  // namespace

MeshParts sort_mesh(const std::vector<Triangle>& triangles, std::optional<bool> sheet) {
  Mesh mesh = weld(triangles);
  const std::vector<Surface> surfaces = orient(mesh);
  const auto append = [&](const Surface& surface, std::vector<Triangle>& to) {
    for (const int t : surface.triangles) to.push_back(mesh.triangle(t));
  };

  // Patches that do not quite meet enclose a space only together, so all open surfaces count for each.
  std::vector<Triangle> open;
  for (const Surface& surface : surfaces) {
    if (!surface.rim.empty()) append(surface, open);
  }
  const TriangleTree open_surfaces(std::move(open));

  MeshParts parts;
  std::vector<std::vector<Triangle>*> homes(surfaces.size());
  cpu::parallel_ranges(std::ssize(surfaces), 256, [&](Range range) {
    for (Index i = range.begin; i < range.end; ++i) {
      const Surface& surface = surfaces[i];
      if (sheet == true || surface.rim.empty()) {
        homes[i] = sheet == true ? &parts.sheets : &parts.closed;
        continue;
      }
      const double closed = closedness(mesh, surface, open_surfaces);
      const bool has_inside = sheet == false ? closed > 0.65 : closed > 0.87 && !has_mouth(mesh, surface);
      homes[i] = has_inside ? &parts.leaky : &parts.sheets;
    }
  });
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    append(surfaces[i], *homes[i]);
    parts.open_edges += std::ssize(surfaces[i].rim);
  }
  return parts;
}

}  // namespace meanfree
