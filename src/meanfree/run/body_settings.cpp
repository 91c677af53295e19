#include "meanfree/run/body_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "meanfree/base/error.hpp"
#include "meanfree/geometry/mesh_shape.hpp"
#include "meanfree/geometry/pose.hpp"
#include "meanfree/geometry/primitives.hpp"
#include "meanfree/geometry/voxels.hpp"
#include "meanfree/io/stl.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree {
namespace {

struct ShapeRequest {
  const Value& table;
  const Space& space;
  bool invert;
  std::string& note;
  int dimensions = space.dimensions;

  /// Vectors that concern a 3D shape may have a third entry in a 2D case too.
  Point point_in_space(const Value& value) const { return value.point(value.list().size() == 3 ? 3 : dimensions); }
};

using SharedShape = std::shared_ptr<const Shape>;

Point read_direction(const Value& given, int dimensions) {
  const Point direction =
      given.is(Setting::Kind::text)
          ? Point::along(static_cast<int>(given.choice({axis_names.begin(), axis_names.begin() + dimensions})))
          : given.point(dimensions);
  if (!std::isnormal(norm(direction))) given.fail("has no direction; give a letter or a vector that is not zero");
  return direction;
}

SharedShape read_sphere(const ShapeRequest& request) {
  const Value& table = request.table;
  return std::make_shared<LevelSet>(
      make_sphere(table["center"].point(request.dimensions), table["radius"].positive(), request.invert));
}

SharedShape read_box(const ShapeRequest& request) {
  const Point lower = request.table["lower"].point(request.dimensions);
  Point size;
  std::ranges::transform(request.table["size"].list(request.dimensions), size.begin(), &Value::positive);
  return std::make_shared<LevelSet>(make_box({lower, lower + size}, request.dimensions, request.invert));
}

SharedShape read_cylinder(const ShapeRequest& request) {
  const Value& table = request.table;
  Point axis = Point::along(2);
  if (request.dimensions == 3 || table.find("axis")) {
    const Value given = table["axis"];
    axis = read_direction(given, given.is(Setting::Kind::list) && given.list().size() == 2 ? request.dimensions : 3);
  }
  const auto length = table.find("length");
  return std::make_shared<LevelSet>(make_cylinder(table["center"].point(request.dimensions), table["radius"].positive(),
                                                  axis, length ? std::optional(length->positive()) : std::nullopt,
                                                  request.invert));
}

SharedShape read_formula(const ShapeRequest& request) {
  return std::make_shared<LevelSet>(request.table["inside"].formula(in_space(request.dimensions)), Box::everywhere(),
                                    request.invert);
}

/// Scales, then rotates about x, y and z, then translates or centres.
void place_triangles(const ShapeRequest& request, std::vector<Triangle>& triangles) {
  const Value& table = request.table;
  Point scale = Point::all(1);
  if (const auto given = table.find("scale"); given && given->is(Setting::Kind::list)) {
    std::ranges::transform(given->list(3), scale.begin(), &Value::positive);
  } else if (given) {
    scale = Point::all(given->positive());
  }
  const auto rotate = table.find("rotate");
  Pose pose = Pose::turned(rotate ? rotate->point(3) : Point{});
  if (const auto given = table.find("translate")) pose.shift = request.point_in_space(*given);
  Box bounds;
  for (Triangle& triangle : triangles) {
    for (Point& p : triangle) {
      p = pose({p[0] * scale[0], p[1] * scale[1], p[2] * scale[2]});
      if (!(norm(p) < 1e50)) table.fail("the mesh reaches past 1e50 m; check the file and 'scale'");
      bounds.include(p);
    }
  }
  const auto center = table.find("center");
  if (!center) return;
  if (table.find("translate")) center->fail("'translate' is given too; remove one of them");
  const Point shift = request.point_in_space(*center) - bounds.center();
  for (Triangle& triangle : triangles) {
    for (Point& p : triangle) p += shift;
  }
}

SharedShape read_mesh(const ShapeRequest& request) {
  const Value file = request.table["file"];
  const Path path = file.path();
  std::vector<Triangle> triangles;
  try {
    triangles = read_stl(path);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
  place_triangles(request, triangles);

  std::optional<bool> sheet;
  if (const auto given = request.table.find("sheet")) sheet = given->boolean();
  if (request.invert && sheet == true) {
    request.table["sheet"].fail("a sheet has no inside to invert; remove one of the two");
  }
  if (request.invert) sheet = false;
  const MeshParts parts = sort_mesh(triangles, sheet);
  const bool has_inside = !parts.closed.empty() || !parts.leaky.empty();
  if (sheet == false && !has_inside) {
    file.fail(fmt::format("the mesh has no inside ({} open edges), so it can only be a sheet; close it, or remove '{}'",
                          parts.open_edges, request.invert ? "invert" : "sheet"));
  }

  request.note = fmt::format("{} triangles, ", triangles.size());
  request.note += parts.open_edges == 0 ? "closed" : fmt::format("{} open edges", parts.open_edges);
  if (!parts.leaky.empty() && !request.invert) request.note += ", filled (sheet = true would leave it hollow)";
  if (!parts.sheets.empty()) {
    request.note +=
        has_inside ? fmt::format(", {} triangles taken as a sheet", parts.sheets.size()) : ", taken as a sheet";
  }
  return std::make_shared<MeshShape>(parts, request.invert);
}

SharedShape read_scan(const ShapeRequest& request) {
  const Value file = request.table["file"];
  const Value solid = request.table["solid"];
  const double value = solid.is(Setting::Kind::boolean) ? (solid.boolean() ? 1 : 0) : solid.number();
  const Path path = file.path();
  VoxelMask mask;
  try {
    mask = read_voxels(path, request.dimensions, value);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
  const Point size = Point::from([&](int a) { return request.space.size[a] / static_cast<double>(mask.counts[a]); });
  request.note =
      fmt::format("{} voxels of {:.4g} m", fmt::join(std::span(mask.counts).first(request.dimensions), " x "),
                  fmt::join(std::span(size).first(request.dimensions), " x "));
  return std::make_shared<Voxels>(std::move(mask), request.space, request.invert);
}

struct ShapeKind {
  std::string name;
  Words keys;
  SharedShape (*read)(const ShapeRequest&);
};

}  // namespace

Body read_body(const Value& table, const Space& space, const std::string& default_name, Words other_keys) {
  static const std::vector<ShapeKind> kinds = {
      {"sphere", {"center", "radius"}, read_sphere},
      {"box", {"lower", "size"}, read_box},
      {"cylinder", {"center", "radius", "axis", "length"}, read_cylinder},
      {"stl", {"file", "scale", "rotate", "translate", "center", "sheet"}, read_mesh},
      {"formula", {"inside"}, read_formula},
      {"voxels", {"file", "solid"}, read_scan}};
  other_keys.insert(other_keys.begin(), {"name", "invert"});
  const ShapeKind& kind = table.variant("shape", kinds, std::move(other_keys));

  const auto name = table.find("name");
  Body body{.name = name ? name->text() : default_name, .place = table.place()};
  const auto invert = table.find("invert");
  body.is_container = invert && invert->boolean();
  body.shape = kind.read({table, space, body.is_container, body.note});
  return body;
}

std::vector<Body> read_bodies(const Value& root, const Space& space, const Words& other_keys) {
  std::vector<Body> bodies;
  std::set<std::string> names;
  for (const Value& table : root.tables("body")) {
    bodies.push_back(read_body(table, space, fmt::format("body{}", bodies.size() + 1), other_keys));
    if (!names.insert(bodies.back().name).second) {
      table.fail(fmt::format("an earlier body is called '{}' too; rename one", bodies.back().name));
    }
  }
  return bodies;
}

Disc read_disc(const Value& table, const Space& space) {
  const Point normal = read_direction(table["normal"], space.dimensions);
  const std::optional<Value> radius = table.find("radius");
  return {read_point_inside(table["center"], space), normal / norm(normal),
          std::min(radius ? radius->positive() : Box::infinity, norm(space.size))};
}

Index pick_body(std::span<const Body> bodies, const Value& name) {
  Words names;
  for (const Body& body : bodies) names.push_back(body.name);
  if (names.empty()) name.fail("the case has no [[body]]; add one, or remove this output");
  const auto exact = std::ranges::find(names, name.text());
  return exact != names.end() ? exact - names.begin() : static_cast<Index>(name.choice(names));
}

}  // namespace meanfree
