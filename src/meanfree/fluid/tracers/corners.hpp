#pragma once

#include "meanfree/fluid/drainage.hpp"
#include "meanfree/particles/shapes.hpp"

namespace meanfree::fluid {

/// The cells around a point. Bit a of a corner's number says whether it is the upper one along axis a.
class Corners {
 public:
  Corners(const Grid& grid, const Point& point) : grid_(grid), count_(1 << grid.dimensions) {
    const Point indices = grid.index_of(point);
    for (int a = 0; a < grid.dimensions; ++a) {
      const double index = std::clamp(indices[a], -0.5, static_cast<double>(grid.cells[a]) - 0.5);
      first_[a] = static_cast<Index>(std::floor(index));
      weights_[a] = shape_weights<1>(index - std::floor(index));
    }
  }

  CellBox box() const { return moved(box_up_to({2, 2, grid_.dimensions - 1}), first_); }

  /// From the velocities in a box that holds them, which are NaN where there is no fluid.
  void load(const CellBox& box, const double* values) {
    for (int corner = 0; corner < count_; ++corner) {
      const double* own = values + place_in(box, first_ + offset(corner)) * grid_.dimensions;
      velocities_[corner] = {own[0], own[1], grid_.dimensions == 3 ? own[2] : 0};
    }
  }

  Point interpolate(const Settings& settings, const MaterialMap& map, const Point& point, double time) {
    const bool is_at_body = !map.bodies().empty() && mend_at_bodies(settings, map, point, time);
    Point damping = Point::all(1);
    for (int a = 0; a < grid_.dimensions; ++a) {
      if (grid_.periodic[a] || (first_[a] >= 0 && first_[a] + 1 < grid_.cells[a])) continue;
      const int face = face_of(a, first_[a] >= 0);
      mend_at_face(settings.faces[face], face, point, time);
      if (settings.faces[face].kind == FaceKind::wall) damping[a] = std::abs(weights_[a][1] - weights_[a][0]);
    }
    Point sum;
    for (int corner = 0; corner < count_; ++corner) sum += weight(corner) * velocities_[corner];
    sum = Point::from([&](int a) { return damping[a] * sum[a]; });
    return is_at_body ? along_body(sum) : sum;
  }

 private:
  /// Nearer to a wall than this, a cell's velocity says too little of the slope there.
  static constexpr double least_fraction = 0.25;

  /// In cells: how well the corners place a curved wall. Nothing nearer than this moves towards it.
  static constexpr double wall_margin = 0.05;

  static Cell offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }
  double factor(int corner, int axis) const { return weights_[axis][corner >> axis & 1]; }
  double weight(int corner) const { return factor(corner, 0) * factor(corner, 1) * factor(corner, 2); }

  /// Returns whether a body parts the corners. It then also sets their distances from it.
  bool mend_at_bodies(const Settings& settings, const MaterialMap& map, const Point& point, double time) {
    const auto is_fluid = [&](int corner) { return !std::isnan(velocities_[corner][0]); };
    const auto cell = [&](int corner) { return grid_.wrapped(first_ + offset(corner)).value_or(Cell{}); };
    const auto cut = [&](int from, int to) { return map.cut(cell(from), offset(to) - offset(from)); };
    // By an opening, the nearest cell may lie behind it.
    const auto nearness = [&](int corner) {
      const auto meets = [&](const Cut& wall) {
        const int boundary = settings.boundary_of(wall.material);
        return boundary >= 0 && meets_opening(settings, boundary, wall);
      };
      return weight(corner) +
             (!settings.openings.empty() && std::ranges::any_of(map.cuts(cell(corner)), meets) ? 1 : 0);
    };
    int nearest = -1;
    bool are_all_fluid = true;
    for (int corner = 0; corner < count_; ++corner) {
      are_all_fluid = are_all_fluid && is_fluid(corner);
      if (is_fluid(corner) && (nearest < 0 || nearness(corner) > nearness(nearest))) nearest = corner;
    }
    if (are_all_fluid && map.cuts(cell(nearest)).empty()) return false;

    std::array<bool, 8> is_open{};
    for (int corner = 0; corner < count_; ++corner) {
      is_open[corner] = is_fluid(corner) && cut(nearest, corner) == nullptr;
      if (!is_open[corner]) continue;
      distances_[corner] = 1.5;
      for (const Cut& wall : map.cuts(cell(corner))) {
        if (settings.boundary_of(wall.material) >= 0) continue;
        distances_[corner] = std::min(distances_[corner], wall.fraction * norm(Point(offset_of(wall.direction))));
      }
    }
    bool is_parted = false;
    for (int corner = 0; corner < count_; ++corner) {
      if (is_open[corner] || !grid_.wrapped(first_ + offset(corner))) continue;
      is_parted = true;
      Point velocity;
      double distance = 0;
      double total = 0;
      for (int from = 0; from < count_; ++from) {
        const Cut* wall = is_open[from] ? cut(from, corner) : nullptr;
        if (wall == nullptr) continue;
        ++total;
        velocity += velocities_[from];
        distance += distances_[from];
        // Past an opening, the flow goes on as it is.
        if (settings.boundary_of(wall->material) >= 0) continue;
        const VectorFormula& sliding = settings.surface_velocities[wall->material - 1].formula;
        const Point on_wall = Point::from([&](int a) { return sliding[a].is_zero() ? 0 : sliding[a](point, time); });
        velocity += (on_wall - velocities_[from]) / std::max<double>(wall->fraction, least_fraction);
        distance -= distances_[from] / std::max<double>(wall->fraction, 1e-6);
      }
      velocities_[corner] = velocity / std::max(total, 1.0);
      distances_[corner] = total > 0 ? distance / total : -1;
    }
    return is_parted;
  }

  /// Across a wall the velocity grows as the square of the distance. A linear one would lay particles down on it.
  Point along_body(const Point& velocity) const {
    double distance = 0;
    double in_fluid = 0;
    double fluid_weight = 0;
    Point normal;
    for (int corner = 0; corner < count_; ++corner) {
      distance += weight(corner) * distances_[corner];
      in_fluid += weight(corner) * std::max(distances_[corner], 0.0);
      fluid_weight += distances_[corner] > 0 ? weight(corner) : 0;
      for (int a = 0; a < grid_.dimensions; ++a) {
        normal[a] += (offset(corner)[a] == 1 ? 1 : -1) * factor(corner, (a + 1) % 3) * factor(corner, (a + 2) % 3) *
                     distances_[corner];
      }
    }
    if (normal == Point{} || in_fluid == 0) return velocity;
    const double across = dot(velocity, normal) / dot(normal, normal);
    const double kept = std::clamp((distance - (across < 0 ? wall_margin : 0)) * fluid_weight / in_fluid, 0.0, 1.0);
    return velocity - (1 - kept) * across * normal;
  }

  void mend_at_face(const Face& given, int face, Point point, double time) {
    const int axis = axis_of(face);
    const Box box = grid_.box().grown(-1e-9 * grid_.spacing);
    for (int a = 0; a < grid_.dimensions; ++a) point[a] = std::clamp(point[a], box.lower[a], box.upper[a]);
    point[axis] = outward_sign(face) < 0 ? box.lower[axis] : box.upper[axis];
    const Point on_face =
        Point::from([&](int a) { return given.moves() ? given.velocity.formula[a](point, time) : 0; });
    for (int corner = 0; corner < count_; ++corner) {
      if ((offset(corner)[axis] == 1) != (outward_sign(face) > 0)) continue;
      distances_[corner] = distances_[corner ^ 1 << axis];
      Point& beyond = velocities_[corner] = velocities_[corner ^ 1 << axis];
      if (given.kind == FaceKind::slip) {
        beyond[axis] = -beyond[axis];
      } else if (given.kind != FaceKind::outlet) {
        beyond = 2.0 * on_face - beyond;
      }
    }
  }

  const Grid& grid_;
  int count_;
  Cell first_;
  std::array<std::array<double, 2>, 3> weights_ = {{{1, 0}, {1, 0}, {1, 0}}};
  std::array<Point, 8> velocities_;
  std::array<double, 8> distances_{};
};

}  // namespace meanfree::fluid
