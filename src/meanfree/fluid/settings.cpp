#include "meanfree/fluid/settings.hpp"

#include <fmt/format.h>

#include <utility>

#include "meanfree/run/domain_settings.hpp"

namespace meanfree::fluid {
namespace {

Given<VectorFormula> read_vector(const Value& value, int dimensions) {
  return {value.vector(dimensions, in_space(dimensions) | in_time), value.origin()};
}

Given<Formula> read_scalar(const Value& value, int dimensions) {
  return {value.formula(in_space(dimensions) | in_time), value.origin()};
}

Face read_face(const Value& value, int dimensions) {
  struct Kind {
    std::string name;
    Words keys;
    FaceKind kind;
  };
  static const std::vector<Kind> kinds = {{"periodic", {}, FaceKind::periodic},
                                          {"wall", {"velocity"}, FaceKind::wall},
                                          {"slip", {}, FaceKind::slip},
                                          {"inlet", {"velocity"}, FaceKind::inlet},
                                          {"outlet", {"pressure", "absorb"}, FaceKind::outlet}};
  if (!value.is(Setting::Kind::table)) {
    Words names;
    for (const Kind& kind : kinds) names.push_back(kind.name);
    const FaceKind kind = kinds[value.choice(names)].kind;
    if (kind == FaceKind::inlet) value.fail("an inlet needs a velocity; write { kind = \"inlet\", velocity = [...] }");
    return {kind};
  }

  Face face{value.variant("kind", kinds, {}, {}).kind};
  if (face.kind == FaceKind::inlet || value.find("velocity")) {
    face.velocity = read_vector(value["velocity"], dimensions);
  }
  if (face.kind == FaceKind::wall && !is_zero(face.velocity.formula)) face.kind = FaceKind::moving_wall;
  if (const auto pressure = value.find("pressure")) face.pressure = read_scalar(*pressure, dimensions);
  if (const auto absorb = value.find("absorb")) face.absorb = absorb->boolean();
  return face;
}

}  // namespace

Settings::Settings(const Value& root)
    : grid(read_grid(root["domain"])), time(root["time"]), domain_place(root["domain"]["cells"].origin()) {
  read_fluid(root["fluid"]);
  read_boundary(root["boundary"]);
  if (const auto initial = root.find("initial")) {
    initial->allow({"velocity", "pressure"});
    if (const auto given = initial->find("velocity")) initial_velocity = read_vector(*given, grid.dimensions);
    if (const auto given = initial->find("pressure")) initial_pressure = read_scalar(*given, grid.dimensions);
  }
  split_off_hydrostatics();
}

void Settings::split_off_hydrostatics() {
  for (int a = 0; a < grid.dimensions; ++a) {
    if (is_open_along(a) || acceleration.formula[a].uses() != 0) continue;
    hydrostatic_gradient[a] = density * std::exchange(acceleration.formula[a], 0)();
  }
  if (hydrostatic_gradient == Point{}) return;

  // A pressure that is the same everywhere is meant for the middle, with the fluid's weight around it.
  const auto take_out = [&](Formula& pressure, const Point& middle) {
    const Point& slope = hydrostatic_gradient;
    const bool is_uniform = (pressure.uses() & in_space()) == 0;
    const std::string weight = is_uniform ? fmt::format("({})", hydrostatic_pressure(middle))
                                          : fmt::format("(({}) + ({}) * x + ({}) * y + ({}) * z)",
                                                        hydrostatic_pressure({}), slope[0], slope[1], slope[2]);
    pressure = Formula::parse("p - " + weight, [&](const std::string&) -> const Formula& { return pressure; });
  };
  const Box box = grid.box();
  if (initial_pressure) take_out(initial_pressure->formula, box.center());
  for (int face = 0; face < std::ssize(faces); ++face) {
    const Point to_face = 0.5 * box.size()[axis_of(face)] * Point(outward_of(face));
    if (faces[face].kind == FaceKind::outlet) take_out(faces[face].pressure.formula, box.center() + to_face);
  }
}

void Settings::read_fluid(const Value& table) {
  table.allow({"viscosity", "density", "lattice", "collision", "turbulence", "smagorinsky_constant", "acceleration",
               "speed", "mach", "precision", "walls"});
  viscosity = table["viscosity"].positive();
  density = table["density"].positive();
  if (const auto given = table.find("acceleration")) acceleration = read_vector(*given, grid.dimensions);
  if (const auto given = table.find("lattice")) {
    velocities = std::array{9, 19, 27}[given->choice({"D2Q9", "D3Q19", "D3Q27"})];
    if ((velocities == 9) != (grid.dimensions == 2)) {
      given->fail(grid.dimensions == 2 ? "the domain has 2 dimensions; give D2Q9"
                                       : "the domain has 3 dimensions; give D3Q19 or D3Q27");
    }
  }
  if (const auto given = table.find("collision")) collision = static_cast<Collision>(given->choice(collision_names));
  if (const auto given = table.find("turbulence")) eddies = given->choice({"none", "smagorinsky"}) == 1;
  if (const auto given = table.find("smagorinsky_constant")) {
    smagorinsky_constant = given->positive();
    if (eddies != true) given->fail("has no effect; set turbulence = \"smagorinsky\" too, or remove it");
  }
  if (const auto given = table.find("walls")) curved_walls = given->choice({"curved", "staircase"}) == 0;
  if (const auto given = table.find("precision")) precision = static_cast<Precision>(given->choice(precision_names));
  if (const auto given = table.find("speed")) speed = given->positive();
  if (const auto given = table.find("mach")) {
    mach = given->positive();
    if (mach > largest_mach) {
      given->fail(fmt::format("is {:g}; the lattice holds only slow flow, so give {} or less", mach, largest_mach));
    }
  }
}

void Settings::read_boundary(const Value& table) {
  const std::vector<Value> entries = read_faces(table, grid.dimensions);
  // An entry that more specific ones override everywhere is checked all the same.
  for (const Value& entry : table.entries()) read_face(entry, grid.dimensions);
  for (const Value& entry : entries) faces.push_back(read_face(entry, grid.dimensions));
  grid.periodic = paired_faces(entries, [&](int face) { return faces[face].kind == FaceKind::periodic; });
}

}  // namespace meanfree::fluid
