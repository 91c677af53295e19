#include "meanfree/plasma/settings.hpp"

#include <fmt/format.h>

#include "meanfree/run/domain_settings.hpp"

namespace meanfree::plasma {
namespace {

constexpr Index most_smoothing = 16;

void read_method(const Value& table, Settings& settings) {
  table.allow({"shape", "pusher", "field_solver", "courant", "smoothing", "precision", "background"});
  if (const auto shape = table.find("shape")) settings.order = static_cast<int>(shape->count(1, 3));
  if (const auto pusher = table.find("pusher")) settings.pusher = static_cast<Pusher>(pusher->choice(pusher_names));
  if (const auto solver = table.find("field_solver")) settings.is_ckc = solver->choice(field_solver_names) == 1;
  if (const auto courant = table.find("courant")) {
    settings.courant = courant->positive();
    if (settings.courant > 1)
      courant->fail(fmt::format("is {:g}, and the time step would be unstable; give 1 at most", settings.courant));
  }
  if (const auto passes = table.find("smoothing"))
    settings.smoothing = static_cast<int>(passes->count(0, most_smoothing));
  if (const auto precision = table.find("precision")) settings.is_double = precision->choice(precision_names) == 1;
  if (const auto background = table.find("background")) settings.has_background = background->boolean();
}

GivenFields read_fields(const std::optional<Value>& table, Variables allowed) {
  GivenFields fields;
  if (!table) return fields;
  fields.origin = table->allow({"E", "B"}).origin();
  for (const auto& [name, first] : {std::pair("E", 0), std::pair("B", 3)}) {
    if (const auto given = table->find(name)) std::ranges::copy(given->vector(3, allowed), &fields.components[first]);
  }
  return fields;
}

Window read_window(const Value& table, const Space& space) {
  table.allow({"axis", "speed", "start"});
  const int axis =
      static_cast<int>(table["axis"].choice(Words(axis_names.begin(), axis_names.begin() + space.dimensions)));
  if (space.periodic[axis]) {
    table["axis"].fail(
        fmt::format("a window cannot move along a periodic axis; set boundary.{} = \"absorbing\"", axis_names[axis]));
  }
  Window window{axis, table["speed"].number() / space.spacing(axis), 0, table["speed"].origin()};
  if (const auto start = table.find("start")) {
    window.start = start->number();
    if (window.start < 0) start->fail("is negative; give a time from 0 on, and move domain.lower instead");
  }
  return window;
}

}  // namespace

Variables GivenFields::uses() const {
  Variables all = 0;
  for (const Formula& component : components) all |= component.uses();
  return all;
}

Settings::Settings(const Value& root)
    : space(read_space(root["domain"])), domain_origin(root["domain"].origin()), time(root["time"]) {
  if (const auto bodies = root.find("body"))
    bodies->fail("the plasma solver has no bodies; shape a species' density instead");
  if (const auto table = root.find("plasma")) read_method(*table, *this);
  if (const auto given = root.find("seed")) seed = given->count(0);
  faces = read_face_kinds<FaceKind>(root["boundary"], face_kind_names, space);
  initial = read_fields(root.find("initial"), in_space(space.dimensions));
  external = read_fields(root.find("external"), in_space(space.dimensions) | in_time);
  if (const auto table = root.find("window")) window = read_window(*table, space);
  species = read_species(root, space);
  for (const Value& table : root.tables("laser")) lasers.push_back(read_laser(table, space, window));
}

}  // namespace meanfree::plasma
