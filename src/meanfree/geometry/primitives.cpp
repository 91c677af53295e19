#include "meanfree/geometry/primitives.hpp"

#include <fmt/format.h>

namespace meanfree {
namespace {

/// Numbers are printed in the shortest form that reads back to the same bits.
template <class... Arguments>
Formula formula(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  return Formula::parse(fmt::format(text, std::forward<Arguments>(arguments)...), {});
}

std::string squared_distance(const Point& center) {
  return fmt::format("(x - ({}))^2 + (y - ({}))^2 + (z - ({}))^2", center[0], center[1], center[2]);
}

}  // namespace

LevelSet make_sphere(const Point& center, double radius, bool invert) {
  return {formula("sqrt({}) - {}", squared_distance(center), radius), Box{center, center}.grown(radius), invert};
}

LevelSet make_box(const Box& box, int dimensions, bool invert) {
  const auto slab = [&](int axis) {
    return fmt::format("({1}) - {0}, {0} - ({2})", "xyz"[axis], box.lower[axis], box.upper[axis]);
  };
  return {formula("max({}, {}, {})", slab(0), slab(1), slab(dimensions - 1)), box, invert};
}

LevelSet make_cylinder(const Point& center, double radius, const Point& axis, std::optional<double> length,
                       bool invert) {
  const Point unit = axis / norm(axis);
  const Point first = cross(unit, Point::along(std::abs(unit[0]) < 0.5 ? 0 : 1));
  const auto along = [&](const Point& v) {
    const Point u = v / norm(v);
    return fmt::format("(({}) * (x - ({})) + ({}) * (y - ({})) + ({}) * (z - ({})))", u[0], center[0], u[1], center[1],
                       u[2], center[2]);
  };
  const std::string side = fmt::format("sqrt({}^2 + {}^2) - {}", along(first), along(cross(unit, first)), radius);

  Point reach;
  for (int a = 0; a < 3; ++a) {
    const double of_axis = unit[a] == 0 ? 0 : std::abs(unit[a]) * length.value_or(Box::infinity) / 2;
    reach[a] = of_axis + radius * std::sqrt(std::max(0.0, 1 - unit[a] * unit[a]));
  }
  return {length ? formula("max({}, abs({}) - {})", side, along(unit), *length / 2) : formula("{}", side),
          {center - reach, center + reach},
          invert};
}

}  // namespace meanfree
