#include "meanfree/run/domain_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace meanfree {
namespace {

constexpr Index most_cells_along_axis = Index{1} << 24;
constexpr double most_cells = 1e15;

}  // namespace

Grid read_grid(const Value& table) {
  table.allow({"size", "cells", "lower"});
  const std::vector<Value> sizes = table["size"].list();
  if (sizes.size() != 2 && sizes.size() != 3) table["size"].fail("give 2 or 3 lengths: x, y and z");
  Grid grid{.dimensions = static_cast<int>(sizes.size()), .cells = Cell::all(1)};
  const std::vector<Value> counts = table["cells"].list(sizes.size());
  std::vector<double> spacings;
  for (int a = 0; a < grid.dimensions; ++a) {
    grid.cells[a] = counts[a].count(1, most_cells_along_axis);
    spacings.push_back(sizes[a].positive() / static_cast<double>(grid.cells[a]));
  }
  if (const Point cells(grid.cells); cells[0] * cells[1] * cells[2] > most_cells) {
    table["cells"].fail(
        fmt::format("makes {:.3g} cells; the limit is {:g}", cells[0] * cells[1] * cells[2], most_cells));
  }

  grid.spacing = spacings[0];
  if (grid.spacing < 1e-30 || grid.spacing > 1e30) {
    table["size"].fail("makes cells outside 1e-30 to 1e30 m; give metres");
  }
  if (std::ranges::max(spacings) > (1 + 1e-6) * std::ranges::min(spacings)) {
    std::vector<double> fitting;
    for (int a = 0; a < grid.dimensions; ++a) fitting.push_back(grid.spacing * static_cast<double>(grid.cells[a]));
    table["cells"].fail(
        fmt::format("cells must be cubes, but measure {:.7g} m; make cells proportional to size, or set "
                    "size = [{:.10g}]",
                    fmt::join(spacings, " by "), fmt::join(fitting, ", ")));
  }
  if (const auto lower = table.find("lower")) {
    grid.lower = lower->point(grid.dimensions);
    if (norm(grid.lower) > 1e9 * grid.spacing) lower->fail("is over 1e9 cells from the origin; move the case nearer");
  }
  if (grid.dimensions == 2) grid.lower[2] = -grid.spacing / 2;
  return grid;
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
