#include "meanfree/geometry/stencil.hpp"

#include <set>

namespace meanfree {
namespace {

constexpr double fit_radius = 3.2;

/// A point this far inside a body, in cells, still counts as on its wall. Facets stray as far from a true surface.
constexpr double wall_tolerance = 0.05;

struct Neighbour {
  Cell cell;
  Point offset;  ///< From the point, in cells.
};

std::optional<Stencil> interpolate(const MaterialMap& map, const Point& index) {
  const Grid& grid = map.grid();
  CellBox corners;
  for (int a = 0; a < 3; ++a) {
    corners[a].begin = static_cast<Index>(std::floor(index[a] + 1e-9));
    corners[a].end = static_cast<Index>(std::ceil(index[a] - 1e-9)) + 1;
  }
  Stencil stencil;
  bool open = true;
  for_each_cell(corners, [&](const Cell& corner) {
    const std::optional<Cell> cell = grid.wrapped(corner);
    open = open && cell && map.material(*cell) == 0 && std::ranges::none_of(map.cuts(*cell), [&](const Cut& cut) {
             const Cell end = corner + offset_of(cut.direction);
             return corners[0].contains(end[0]) && corners[1].contains(end[1]) && corners[2].contains(end[2]);
           });
    double weight = 1;
    for (int a = 0; a < 3; ++a) {
      if (corners[a].size() == 2) weight *= 1 - std::abs(index[a] - static_cast<double>(corner[a]));
    }
    if (open) stencil.terms.push_back({*cell, weight});
  });
  return open ? std::optional(stencil) : std::nullopt;
}

/// The fluid cells around the point, and the bodies that come near it.
std::vector<Neighbour> fluid_around(const MaterialMap& map, const Point& index, std::set<int>& materials) {
  const Grid& grid = map.grid();
  std::vector<Neighbour> found;
  CellBox around = grid.all();
  for (int a = 0; a < grid.dimensions; ++a) {
    around[a] = {std::llround(index[a] - fit_radius), std::llround(index[a] + fit_radius) + 1};
  }
  for_each_cell(around, [&](const Cell& image) {
    const std::optional<Cell> cell = grid.wrapped(image);
    const Point offset = Point(image) - index;
    if (!cell || norm(offset) >= fit_radius || map.material(*cell) != 0) return;
    found.push_back({*cell, offset});
    for (const Cut& cut : map.cuts(*cell)) materials.insert(cut.material);
  });
  std::ranges::stable_sort(found, {}, [](const Neighbour& n) { return norm(n.offset); });
  return found;
}

/// Keeps the neighbours in sight of `eye`. Returns the body that hides the nearest of the others.
int keep_visible(const MaterialMap& map, const std::set<int>& materials, const Point& index, const Point& eye,
                 std::vector<Neighbour>& neighbours) {
  std::vector<Point> centers;
  for (const Neighbour& neighbour : neighbours) {
    // A centre that lies on a surface moves a little to the side that its links put it on.
    Point aside;
    for (const Cut& cut : map.cuts(neighbour.cell)) {
      if (cut.fraction < 1e-3F) aside += -1e-3 * Point(offset_of(cut.direction));
    }
    centers.push_back(map.grid().position(index + neighbour.offset + aside));
  }
  const std::vector<Point> eyes(centers.size(), map.grid().position(eye));
  std::vector<int> hidden_by(neighbours.size());
  for (const int material : materials) {
    const auto hidden = map.bodies()[material - 1].shape->hits(eyes, centers);
    for (std::size_t i = 0; i < hidden.size(); ++i) {
      if (hidden[i] && hidden_by[i] == 0) hidden_by[i] = material;
    }
  }
  std::vector<Neighbour> visible;
  int nearest = 0;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    if (hidden_by[i] == 0) visible.push_back(neighbours[i]);
    if (nearest == 0) nearest = hidden_by[i];
  }
  neighbours = visible;
  return nearest;
}

/// Moving least squares. Slopes and curvatures that the neighbours do not determine are drawn towards zero.
std::vector<Stencil::Term> fit(const std::vector<Neighbour>& neighbours) {
  constexpr int size = 10;
  using Basis = std::array<double, size>;
  const auto basis = [](const Point& d) {
    return Basis{1, d[0], d[1], d[2], d[0] * d[0], d[1] * d[1], d[2] * d[2], d[0] * d[1], d[1] * d[2], d[2] * d[0]};
  };
  const auto weight = [](const Point& d) { return std::exp(-0.7 * dot(d, d)); };

  std::array<Basis, size> normal{};
  for (const Neighbour& neighbour : neighbours) {
    const Basis b = basis(neighbour.offset);
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j) normal[i][j] += weight(neighbour.offset) * b[i] * b[j];
    }
  }
  for (int i = 1; i < size; ++i) normal[i][i] += normal[0][0] * (i < 4 ? 1e-9 : 1e-5);

  // The first column of the inverse, by elimination. The matrix is positive definite, so it needs no pivoting.
  Basis column{1};
  for (int pivot = 0; pivot < size; ++pivot) {
    for (int i = 0; i < size; ++i) {
      if (i == pivot) continue;
      const double factor = normal[i][pivot] / normal[pivot][pivot];
      for (int j = pivot; j < size; ++j) normal[i][j] -= factor * normal[pivot][j];
      column[i] -= factor * column[pivot];
    }
  }

  std::vector<Stencil::Term> terms;
  for (const Neighbour& neighbour : neighbours) {
    const Basis b = basis(neighbour.offset);
    double share = 0;
    for (int i = 0; i < size; ++i) share += b[i] * column[i] / normal[i][i];
    terms.push_back({neighbour.cell, weight(neighbour.offset) * share});
  }
  return terms;
}

}  // namespace

Stencil make_stencil(const MaterialMap& map, const Point& position) {
  const Grid& grid = map.grid();
  Point index = grid.index_of(position);
  for (const Body& body : map.bodies()) index += body.lift ? body.lift(position) / grid.spacing : Point{};
  if (std::optional<Stencil> open = interpolate(map, index)) return *open;

  std::set<int> materials;
  const std::vector<Neighbour> around = fluid_around(map, index, materials);
  int hider = 0;
  // A point on a wall may be a hair inside it, so look again from a little nearer to each of the closest cells.
  for (std::size_t attempt = 0; attempt < std::min<std::size_t>(around.size() + 1, 6); ++attempt) {
    const Point towards = attempt == 0 ? Point{} : around[attempt - 1].offset;
    std::vector<Neighbour> visible = around;
    const Point eye = index + (wall_tolerance / std::max(norm(towards), wall_tolerance)) * towards;
    const int nearest = keep_visible(map, materials, index, eye, visible);
    if (!visible.empty()) return {fit(visible), 0};
    if (hider == 0) hider = nearest;
  }
  return {{}, hider != 0 ? hider : map.material(grid.nearest(position))};
}

}  // namespace meanfree
