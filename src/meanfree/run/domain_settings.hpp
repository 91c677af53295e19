#pragma once

#include <vector>

#include "meanfree/grid/grid.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// The `[domain]` table, with no periodic axis. A grid's cells must be cubes.
Space read_space(const Value& table, bool has_cells = true);
Grid read_grid(const Value& table);

Point read_point_inside(const Value& value, const Space& space);
std::vector<Point> read_points_inside(const Value& list, const Space& space);

/// From the `[boundary]` table, the most specific entry for each face.
std::vector<Value> read_faces(const Value& table, int dimensions);

/// The axes whose faces are periodic. Refuses one with a single such face.
std::array<bool, 3> paired_faces(const std::vector<Value>& faces, const std::function<bool(int face)>& is_periodic);

/// For solvers whose faces have no keys but a kind: its place among `kinds`, the first of which is "periodic".
template <class Kind>
std::array<Kind, 6> read_face_kinds(const Value& table, const Words& kinds, Space& space) {
  const std::vector<Value> faces = read_faces(table, space.dimensions);
  std::array<Kind, 6> found{};
  for (std::size_t face = 0; face < faces.size(); ++face) {
    const Value kind = faces[face].is(Setting::Kind::table) ? faces[face].allow({"kind"})["kind"] : faces[face];
    found[face] = static_cast<Kind>(kind.choice(kinds));
  }
  space.periodic = paired_faces(faces, [&](int face) { return found[face] == Kind{}; });
  return found;
}

/// "x_min"
std::string face_name(int face);

}  // namespace meanfree
