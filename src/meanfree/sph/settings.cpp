#include "meanfree/sph/settings.hpp"

#include <fmt/format.h>

#include "meanfree/run/body_settings.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree::sph {
namespace {

constexpr double most_spacings = 5e5;

double not_negative(const Value& value) {
  const double number = value.number();
  if (number < 0) value.fail("is negative; give 0 or more");
  return number;
}

}  // namespace

Settings::Settings(const Value& root)
    : space(read_space(root["domain"], false)), origin(root["sph"].origin()), time(root["time"]) {
  const int dimensions = space.dimensions;
  const Value table = root["sph"];
  table.allow({"spacing", "density", "viscosity", "gravity", "sound_speed", "smoothing_length", "artificial_viscosity",
               "damping"});
  spacing = table["spacing"].positive();
  for (int a = 0; a < dimensions; ++a) {
    if (const double count = space.size[a] / spacing; count < 1 - 1e-9 || count > most_spacings) {
      table["spacing"].fail(fmt::format("fits the domain {:.3g} times along {}; give one that does so 1 to {:g} times",
                                        count, axis_names[a], most_spacings));
    }
  }
  density = table["density"].positive();
  viscosity = not_negative(table["viscosity"]);
  if (const auto given = table.find("gravity")) gravity = given->vector(dimensions, in_time);
  smoothing_length = (dimensions == 2 ? 1.7 : 1.5) * spacing;
  if (const auto given = table.find("smoothing_length")) {
    smoothing_length = given->positive();
    if (const double ratio = smoothing_length / spacing; ratio < 1 - 1e-9 || ratio > 4 + 1e-9) {
      given->fail(fmt::format("is {:.3g} spacings; give a length of 1 to 4 of those, and best 1.3 to 2", ratio));
    }
  }
  if (const auto given = table.find("sound_speed")) sound_speed = given->positive();
  if (const auto given = table.find("artificial_viscosity")) artificial_viscosity = not_negative(*given);
  faces = read_face_kinds<FaceKind>(root["boundary"], {"periodic", "wall", "open"}, space);
  if (const auto given = table.find("damping")) damping = given->formula(in_space(dimensions));
  bodies = read_bodies(root, space, {"motion"});
  for (const Value& body : root.tables("body")) {
    const std::optional<Value> motion = body.find("motion");
    motions.push_back(motion ? std::optional(Motion(*motion, dimensions)) : std::nullopt);
  }
  for (const Value& liquid : root.tables("liquid")) {
    liquids.push_back({read_body(liquid, space, "liquid", {"velocity"}), {}, liquid.origin()});
    if (const auto name = liquid.find("name")) name->file_name();
    if (const auto velocity = liquid.find("velocity"))
      liquids.back().velocity = velocity->vector(dimensions, in_space(dimensions));
  }
  if (liquids.empty()) root.fail("has no liquid; add a [[liquid]] with a shape");
}

double Settings::lattice_cells() const {
  double cells = 1;
  for (int a = 0; a < space.dimensions; ++a) cells *= space.size[a] / spacing;
  return cells;
}

Point Settings::spacings(double nominal) const {
  return Point::from([&](int a) {
    const double count = std::max(std::ceil(space.size[a] / nominal - 0.5 - 1e-9), 1.0);
    const bool must_fit = a < space.dimensions && faces[face_of(a, true)] != FaceKind::open && weight_at(0)[a] == 0;
    return must_fit && std::abs(count * nominal - space.size[a]) > 1e-6 * nominal ? space.size[a] / count : nominal;
  });
}

Point Settings::weight_at(double time) const {
  const Point all = gravity_at(time);
  return Point::from([&](int a) { return space.periodic[a] ? 0 : all[a]; });
}

}  // namespace meanfree::sph
