#include "meanfree/run/domain_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace meanfree {
namespace {

constexpr Index most_cells_along_axis = Index{1} << 24;
constexpr double most_cells = 1e15;

}  // namespace

Space read_space(const Value& table, bool has_cells) {
  table.allow(has_cells ? Words{"size", "cells", "lower"} : Words{"size", "lower"});
  const std::vector<Value> sizes = table["size"].list();
  if (sizes.size() != 2 && sizes.size() != 3) table["size"].fail("give 2 or 3 lengths: x, y and z");
  Space space{.dimensions = static_cast<int>(sizes.size()), .size = Point::all(1), .cells = Cell::all(1)};
  for (int a = 0; a < space.dimensions; ++a) {
    if (has_cells) space.cells[a] = table["cells"].list(sizes.size())[a].count(1, most_cells_along_axis);
    space.size[a] = sizes[a].positive();
  }
  if (const Point cells(space.cells); cells[0] * cells[1] * cells[2] > most_cells) {
    table["cells"].fail(
        fmt::format("makes {:.3g} cells; the limit is {:g}", cells[0] * cells[1] * cells[2], most_cells));
  }
  for (int a = 0; a < space.dimensions; ++a) {
    if (space.spacing(a) < 1e-30 || space.spacing(a) > 1e30) {
      table["size"].fail("makes cells outside 1e-30 to 1e30 m; give metres");
    }
  }
  if (const auto lower = table.find("lower")) {
    space.lower = lower->point(space.dimensions);
    if (norm(Point::from([&](int a) { return space.lower[a] / space.spacing(a); })) > 1e9) {
      lower->fail("is over 1e9 cells from the origin; move the case nearer");
    }
  }
  return space;
}

Grid read_grid(const Value& table) {
  const Space space = read_space(table);
  Grid grid{.dimensions = space.dimensions, .cells = space.cells, .lower = space.lower, .spacing = space.spacing(0)};
  std::vector<double> spacings;
  for (int a = 0; a < grid.dimensions; ++a) spacings.push_back(space.spacing(a));
  if (std::ranges::max(spacings) > (1 + 1e-6) * std::ranges::min(spacings)) {
    std::vector<double> fitting;
    for (int a = 0; a < grid.dimensions; ++a) fitting.push_back(grid.spacing * static_cast<double>(grid.cells[a]));
    table["cells"].fail(
        fmt::format("cells must be cubes, but measure {:.7g} m; make cells proportional to size, or set "
                    "size = [{:.10g}]",
                    fmt::join(spacings, " by "), fmt::join(fitting, ", ")));
  }
  if (grid.dimensions == 2) grid.lower[2] = -grid.spacing / 2;
  return grid;
}

Point read_point_inside(const Value& value, const Space& space) {
  const Point point = value.point(space.dimensions);
  if (!space.holds(point)) {
    value.fail(fmt::format("{} is outside the domain, which spans {} to {}; move it inside",
                           format_point(point, space.dimensions), format_point(space.lower, space.dimensions),
                           format_point(space.lower + space.size, space.dimensions)));
  }
  return point;
}

std::vector<Point> read_points_inside(const Value& list, const Space& space) {
  std::vector<Point> points;
  for (const Value& point : list.list()) {
    if (!point.is(Setting::Kind::list)) list.fail("give a list of points, as in [[0.5, 0.5]]");
    points.push_back(read_point_inside(point, space));
  }
  if (points.empty()) list.fail("is empty; give a point");
  return points;
}

std::array<bool, 3> paired_faces(const std::vector<Value>& faces, const std::function<bool(int)>& is_periodic) {
  std::array<bool, 3> periodic{};
  for (int face = 0; face < std::ssize(faces); ++face) {
    if (!is_periodic(face)) continue;
    periodic[axis_of(face)] = true;
    if (!is_periodic(face ^ 1)) {
      faces[face ^ 1].fail(fmt::format("{} is periodic but {} is not; make both periodic, or neither", face_name(face),
                                       face_name(face ^ 1)));
    }
  }
  return periodic;
}

std::string face_name(int face) {
  return fmt::format("{}_{}", axis_names[axis_of(face)], outward_sign(face) < 0 ? "min" : "max");
}

std::vector<Value> read_faces(const Value& table, int dimensions) {
  Words keys = {"all"};
  for (int a = 0; a < dimensions; ++a) {
    keys.insert(keys.end(), {axis_names[a], face_name(face_of(a, false)), face_name(face_of(a, true))});
  }
  table.allow(keys);
  std::vector<Value> faces;
  for (int face = 0; face < 2 * dimensions; ++face) {
    const Words choices = {face_name(face), axis_names[axis_of(face)], "all"};
    const auto given =
        std::ranges::find_if(choices, [&](const std::string& key) { return table.find(key).has_value(); });
    if (given == choices.end()) {
      table.fail(fmt::format("face {} has no kind; set {}", face_name(face), alternatives(choices)));
    }
    faces.push_back(table[*given]);
  }
  return faces;
}

}  // namespace meanfree
