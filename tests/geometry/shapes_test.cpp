#include "meanfree/geometry/material_map.hpp"
#include "meanfree/geometry/mesh_shape.hpp"
#include "meanfree/geometry/primitives.hpp"
#include "meanfree/geometry/stencil.hpp"
#include "support/property.hpp"

namespace meanfree {
namespace {

const Grid grid{.cells = {12, 11, 10}, .spacing = 1};

template <class Kind>
MaterialMap map_of(std::shared_ptr<Kind> shape) {
  return {grid, {Body{.shape = std::move(shape)}}};
}

/// A box from a corner and three edges.
std::shared_ptr<MeshShape> box_mesh(const Point& corner, const std::array<Point, 3>& edges) {
  std::vector<Triangle> triangles;
  for (int a = 0; a < 3; ++a) {
    const Point u = edges[(a + 1) % 3];
    const Point v = edges[(a + 2) % 3];
    for (const Point& p : {corner, corner + edges[a]}) {
      triangles.push_back({p, p + u, p + u + v});
      triangles.push_back({p, p + u + v, p + v});
    }
  }
  return std::make_shared<MeshShape>(sort_mesh(triangles, {}), false);
}

TEST(LevelSet, CutsLieOnTheSphere) {
  check_property(20, [] {
    const Point center = any_point(3, 8);
    const double radius = any_real(1, 4);
    const MaterialMap map = map_of(std::make_shared<LevelSet>(make_sphere(center, radius, any_int(0, 1) == 1)));
    for (Index row = 0; row < grid.rows(); ++row) {
      for (const Cut& cut : map.cuts(row)) {
        const Point hit =
            grid.center(grid.cell_at(cut.x, row)) + double{cut.fraction} * Point(offset_of(cut.direction));
        RC_ASSERT(std::abs(norm(hit - center) - radius) < 1e-6);
      }
    }
  });
}

TEST(MeshShape, EqualsTheBoxShapeEvenWithEdgesOnLinks) {
  check_property(30, [] {
    const Point lower(Cell{any_int(1, 4), any_int(1, 4), any_int(1, 4)});
    const Point size = Point(Cell{any_int(1, 4), any_int(1, 4), any_int(1, 4)}) + Point::all(0.3 * any_int(0, 1));
    const MaterialMap exact = map_of(std::make_shared<LevelSet>(make_box({lower, lower + size}, 3)));
    const MaterialMap mesh =
        map_of(box_mesh(lower, {Point::along(0, size[0]), Point::along(1, size[1]), Point::along(2, size[2])}));
    for_each_cell(grid.all(), [&](const Cell& cell) {
      RC_ASSERT(mesh.material(cell) == exact.material(cell));
      RC_ASSERT(std::ranges::equal(mesh.cuts(cell), exact.cuts(cell), [](const Cut& a, const Cut& b) {
        return a.direction == b.direction && std::abs(a.fraction - b.fraction) < 1e-4;
      }));
    });
  });
}

TEST(MeshShape, CutsEveryLinkIntoItEvenWithCornersOnCentres) {
  check_property(60, [] {
    const auto slant = [](int axis) {
      Point edge(Cell{any_int(-1, 1), any_int(-1, 1), any_int(-1, 1)});
      edge[axis] = any_int(3, 5);
      return edge;
    };
    const std::array edges = {slant(0), slant(1), slant(2)};
    const MaterialMap map = map_of(box_mesh(grid.center({2, 2, 2}), edges));
    // Copies of the box tile space, and each centre is in exactly one.
    RC_ASSERT(map.cells_of(1) == std::llround(dot(edges[0], cross(edges[1], edges[2]))));
    for_each_cell(grid.all(), [&](const Cell& cell) {
      for (int direction = 0; direction < direction_count && map.material(cell) == 0; ++direction) {
        const Cell next = cell + offset_of(direction);
        if (grid.contains(next) && map.material(next) != 0) RC_ASSERT(map.cut(cell, offset_of(direction)) != nullptr);
      }
    });
  });
}

TEST(MaterialMap, EarlierBodyCountsWhereTwoOverlap) {
  const auto ball = [](double x) { return Body{.shape = std::make_shared<LevelSet>(make_sphere({x, 5.5, 5.5}, 3))}; };
  const MaterialMap map(grid, {ball(7), ball(4)});
  std::string row;
  for (Index x = 0; x < 12; ++x) row += std::to_string(map.material({x, 5, 5}));
  EXPECT_EQ(row, "022211111100");
  EXPECT_EQ(map.fluid_cells() + map.cells_of(1) + map.cells_of(2), grid.count());
}

TEST(Stencil, IsExactForLinearFieldsAndEmptyInsideABody) {
  const Point center{6, 5.2, 4.9};
  const MaterialMap map = map_of(std::make_shared<LevelSet>(make_sphere(center, 2.3)));
  check_property(200, [&] {
    const Point point = any_point(0, 10);
    const Point slope = any_point(-1, 1);
    const Stencil stencil = make_stencil(map, point);
    if (norm(point - center) < 2.2) RC_ASSERT(stencil.terms.empty() && stencil.material == 1);
    double value = 0;
    for (const auto& [cell, weight] : stencil.terms) value += weight * (1 + dot(slope, grid.center(cell)));
    if (norm(point - center) >= 2.3) RC_ASSERT(std::abs(value - 1 - dot(slope, point)) < 1e-5);
  });
}

}  // namespace
}  // namespace meanfree
