#include "meanfree/fluid/settings.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>
#include <utility>

#include "meanfree/run/body_settings.hpp"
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

  Face face{value.variant("kind", kinds, {}).kind};
  if (face.kind == FaceKind::inlet || value.find("velocity")) {
    face.velocity = read_vector(value["velocity"], dimensions);
  }
  if (face.kind == FaceKind::wall && !is_zero(face.velocity.formula)) face.kind = FaceKind::moving_wall;
  if (const auto pressure = value.find("pressure")) face.pressure = read_scalar(*pressure, dimensions);
  if (const auto absorb = value.find("absorb")) face.absorb = absorb->boolean();
  return face;
}

Opening read_opening(const Value& table, const Grid& grid, std::size_t number) {
  table.allow({"name", "center", "normal", "radius", "flow_rate", "pressure", "absorb"});
  table["radius"].positive();
  const std::optional<Value> name = table.find("name");
  const Disc disc = read_disc(table, grid.given_space());
  const std::string called = name ? name->text() : fmt::format("opening{}", number);
  Opening opening{.disc = disc, .name = called, .origin = table.origin()};
  if (!grid.given_space().holds(opening.disc.center + 0.5 * grid.spacing * opening.disc.normal)) {
    table["normal"].fail("points out of the domain; it must point into the fluid");
  }
  const std::optional<Value> flow_rate = table.find("flow_rate");
  if (flow_rate.has_value() == table.find("pressure").has_value()) {
    table.fail("give either a 'flow_rate' into the fluid or a 'pressure'");
  }
  opening.face.kind = flow_rate ? FaceKind::inlet : FaceKind::outlet;
  if (flow_rate) {
    opening.flow_rate = flow_rate->formula(in_time);
    opening.face.velocity.origin = flow_rate->origin();
  } else {
    opening.face.pressure = read_scalar(table["pressure"], grid.dimensions);
  }
  if (const auto absorb = table.find("absorb")) {
    if (flow_rate) absorb->fail("has no effect with a 'flow_rate'; remove it");
    opening.face.absorb = absorb->boolean();
  }
  return opening;
}

Index count_mean_fields(const Value& root) {
  std::set<double> times;
  for (const Value& output : root.tables("output")) {
    if (output.find("average_from") && (output.find("field") || output.find("fields")))
      times.insert(output["average_from"].number());
  }
  return std::ssize(times);
}

}  // namespace

Settings::Settings(const Value& root)
    : grid(read_grid(root["domain"])),
      time(root["time"], true),
      domain_place(root["domain"]["cells"].origin()),
      mean_fields(count_mean_fields(root)) {
  read_fluid(root["fluid"]);
  read_boundary(root["boundary"]);
  for (const Value& table : root.tables("opening")) openings.push_back(read_opening(table, grid, openings.size() + 1));
  for (const Value& body : root.tables("body")) {
    const std::optional<Value> given = body.find("surface_velocity");
    surface_velocities.push_back(given ? read_vector(*given, grid.dimensions) : Given<VectorFormula>());
  }
  if (const auto initial = root.find("initial")) {
    initial->allow({"velocity", "pressure"});
    if (const auto given = initial->find("velocity")) initial_velocity = read_vector(*given, grid.dimensions);
    if (const auto given = initial->find("pressure")) initial_pressure = read_scalar(*given, grid.dimensions);
  }
  split_off_hydrostatics();
}

std::vector<Body> Settings::cap(std::vector<Body> bodies) {
  for (Opening& opening : openings) {
    opening.section = Section(opening.disc, *this, bodies);
    for (int a = 0; a < 3 && opening.face.kind == FaceKind::inlet && opening.section.area() > 0; ++a) {
      opening.face.velocity.formula[a] =
          Formula::parse(fmt::format("({}) * q", opening.disc.normal[a] / opening.section.area()),
                         [&](const std::string&) -> const Formula& { return opening.flow_rate; });
    }
  }
  // A sheet is a little wider than its disc and a little before it, and so comes before a tube's own end or a face.
  const double margin = 0.1 * grid.spacing;
  for (const Opening& opening : openings) {
    const Disc& disc = opening.disc;
    bodies.push_back(
        {.name = opening.name,
         .shape = std::make_shared<Disc>(disc.center + margin * disc.normal, disc.normal, disc.radius + margin),
         .place = opening.origin,
         .lift = [disc, margin](const Point& point) {
           const double height = disc.height_of(point);
           return disc.covers(point) && std::abs(height) < 2 * margin ? (2 * margin - height) * disc.normal : Point{};
         }});
  }
  return bodies;
}

std::vector<int> Settings::boundaries() const {
  std::vector<int> numbers(faces.size() + openings.size());
  std::iota(numbers.begin(), numbers.begin() + std::ssize(faces), 0);
  std::iota(numbers.begin() + std::ssize(faces), numbers.end(), first_opening);
  return numbers;
}

std::string Settings::name_of(int number) const {
  return number < first_opening ? face_name(number) : opening(number).name;
}

double Settings::length_from(int number) const {
  if (number < first_opening) return grid.box().size()[axis_of(number)];
  double length = std::ranges::max(grid.box().size());
  for (const Opening& other : openings)
    length = std::max(length, norm(other.disc.center - opening(number).disc.center));
  return length;
}

void Settings::split_off_hydrostatics() {
  for (int a = 0; a < grid.dimensions; ++a) {
    if (is_open_along(a) || acceleration.formula[a].uses() != 0) continue;
    hydrostatic_gradient[a] = density * std::exchange(acceleration.formula[a], 0)();
  }
  if (hydrostatic_gradient == Point{}) return;
  if (!std::isfinite(norm(hydrostatic_gradient)))
    throw InputError(acceleration.origin + ": times the density, is too large for any number; check the units of both");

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
  for (Opening& opening : openings) {
    if (opening.face.kind == FaceKind::outlet) take_out(opening.face.pressure.formula, opening.disc.center);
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
