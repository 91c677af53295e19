#include "meanfree/run/outputs/plane.hpp"

#include <fmt/format.h>

namespace meanfree {

Plane::Plane(const Value& table, const Space& space) : position(space.used(space.lower + 0.5 * space.size)[2]) {
  if (const std::optional<Value> plane = table.find("plane")) {
    const std::vector<Value> entries = plane->allow({"x", "y", "z"}).entries();
    if (entries.size() != 1) plane->fail("give one axis and a position, as in { z = 0.1 }");
    normal = entries[0].name()[0] - 'x';
    position = entries[0].number();
    if (space.dimensions == 2 && (normal != 2 || position != 0)) plane->fail("a 2D case has only one plane; remove it");
    Point on_plane = space.center({});
    on_plane[normal] = position;
    if (!space.holds(on_plane)) {
      entries[0].fail(fmt::format("{:g} is outside the domain, which spans {:g} to {:g}; move it inside", position,
                                  space.lower[normal], space.lower[normal] + space.size[normal]));
    }
  }
  first_lower_ = space.lower[normal];
}

FieldPicture Plane::picture(const Frame& frame, const FieldName& field, const Space& space,
                            std::string_view unit) const {
  FieldPicture picture{.title = frame.title()};
  if (space.dimensions == 3) {
    picture.title +=
        fmt::format(", {} = {:g} {}", axis_names[normal], position + (space.lower[normal] - first_lower_), unit);
  }
  picture.value_label = FieldName{field.components() > 1 ? "|" + field.name + "|" : field.name, field.unit}.label();
  for (int i = 0; i < 2; ++i) {
    const int a = axis(i);
    picture.axes[i] = {fmt::format("{} ({})", axis_names[a], unit), space.lower[a], space.lower[a] + space.size[a],
                       space.cells[a]};
  }
  if (std::abs(space.spacing(axis(1)) / space.spacing(axis(0)) - 1) > 1e-3) {
    picture.height_to_width = std::clamp(space.size[axis(1)] / space.size[axis(0)], 0.125, 8.0);
  }
  return picture;
}

std::vector<Point> Plane::centers(const FieldPicture& picture, const Space& space) const {
  const std::array<std::vector<Index>, 2> shown = shown_cells(picture);
  std::vector<Point> all;
  Point place = space.in_cells(Point::all(position));
  for (const Index up : shown[1]) {
    place[axis(1)] = static_cast<double>(up) + 0.5;
    for (const Index across : shown[0]) {
      place[axis(0)] = static_cast<double>(across) + 0.5;
      all.push_back(place);
    }
  }
  return all;
}

std::vector<double> sizes_of_vectors(std::vector<double> values, Index components) {
  if (components == 1) return values;
  std::vector<double> sizes(values.size() / components);
  for (std::size_t i = 0; i < values.size(); ++i) sizes[i / components] += values[i] * values[i];
  for (double& size : sizes) size = std::sqrt(size);
  return sizes;
}

void choose_scale(FieldPicture& picture) {
  std::vector<double> shown;
  std::ranges::copy_if(picture.values, std::back_inserter(shown), [](double v) { return std::isfinite(v); });
  if (shown.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(shown);
  picture.diverging = std::min(-lowest, highest) > 0.02 * (highest - lowest);
  const auto strong = shown.begin() + std::ssize(shown) * 99 / 100;
  std::ranges::nth_element(shown, strong, {}, [](double v) { return std::abs(v); });
  if (picture.diverging) {
    picture.highest = std::max(std::abs(*strong), 0.02 * (highest - lowest));
    picture.lowest = -picture.highest;
  } else if (highest - lowest > 1e-5 * std::abs(highest)) {
    // A spike would leave all else dark.
    const double enough = lowest + std::max(2 * (*strong - lowest), 0.02 * (highest - lowest));
    picture.lowest = lowest;
    picture.highest = lowest >= 0 ? std::min(highest, enough) : highest;
  } else if (highest != 0) {
    picture.lowest = std::min(highest, 0.0);
    picture.highest = std::max(highest, 0.0);
  }
}

}  // namespace meanfree
