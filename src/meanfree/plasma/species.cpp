#include "meanfree/plasma/species.hpp"

#include <fmt/format.h>

#include "meanfree/base/physical_constants.hpp"
#include "meanfree/io/npy.hpp"
#include "meanfree/io/openpmd.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree::plasma {
namespace {

constexpr Index most_per_cell = 1'000'000;

void read_particle(const Value& table, Species& species) {
  if (const auto particle = table.find("particle")) {
    for (const char* key : {"charge", "mass"}) {
      if (table.find(key)) table[key].fail("'particle' is given too; keep that, or 'charge' and 'mass'");
    }
    const std::size_t kind = particle->choice({"electron", "positron", "proton"});
    species.charge = kind == 0 ? -si::elementary_charge : si::elementary_charge;
    species.mass = kind == 2 ? si::proton_mass : si::electron_mass;
    return;
  }
  if (!table.find("charge") && !table.find("mass")) table.fail("give a 'particle', or its 'charge' and 'mass'");
  species.charge = table["charge"].number();
  species.mass = table["mass"].positive();
}

void read_per_cell(const Value& value, int dimensions, Species& species) {
  if (!value.is(Setting::Kind::list)) {
    species.per_cell = value.count(1, most_per_cell);
    return;
  }
  Cell pattern = Cell::all(1);
  std::ranges::transform(value.list(dimensions), pattern.begin(),
                         [](const Value& n) { return n.count(1, most_per_cell); });
  species.pattern = pattern;
  species.per_cell = volume(box_up_to(pattern));
  if (species.per_cell > most_per_cell) {
    value.fail(fmt::format("makes {} particles in a cell; the limit is {}", species.per_cell, most_per_cell));
  }
}

void read_listed(const Value& table, const Space& space, Species& species) {
  for (const char* key : {"density", "per_cell", "at", "u", "u_spread"}) {
    if (table.find(key)) table[key].fail("'file' is given too, which has the particles; remove one of them");
  }
  const Value file = table["file"];
  const Path path = file.path();
  const int d = space.dimensions;
  try {
    const std::string bytes = read_file(path, std::size_t{1} << 36);
    const NumberArray array = parse_npy(path, bytes);
    if (array.shape.size() != 2 || array.shape[1] != d + 4) {
      throw InputError(fmt::format("{}: give a row for each particle, with x, y, {}u_x, u_y, u_z and its weight",
                                   path.string(), d == 3 ? "z, " : ""));
    }
    for (Index i = 0; i < array.shape[0]; ++i) {
      const auto vector = [&](int first, int count) {
        return Point::from([&](int a) { return a < count ? array[{i, first + a, 0}] : 0; });
      };
      species.listed.push_back({i, vector(0, d), vector(d, 3), array[{i, d + 3, 0}]});
    }
  } catch (const InputError& error) {
    file.fail(error.what());
  }
  require_sound(file, space, species.listed);
  // A bunch's own field is that of this mean.
  Point sum;
  double total = 0;
  for (const ParticleRow& row : species.listed) {
    sum += row.weight * row.motion;
    total += row.weight;
  }
  for (int a = 0; a < 3; ++a) species.u[a] = sum[a] / total;
}

void read_places(const Value& table, const Space& space, Species& species) {
  if (table.find("file")) return read_listed(table, space, species);
  const std::optional<Value> at = table.find("at");
  if (!at) {
    if (!table.find("density"))
      table.fail("give a 'density' and 'per_cell', or the places 'at' which test particles start");
    species.density = table["density"].formula(in_space(space.dimensions));
    return read_per_cell(table["per_cell"], space.dimensions, species);
  }
  for (const char* key : {"density", "per_cell"}) {
    if (table.find(key)) table[key].fail("'at' is given too, and test particles have no density; remove one of them");
  }
  species.at = read_points_inside(*at, space);
}

Species read_one(const Value& table, const Space& space) {
  table.allow(
      {"name", "particle", "charge", "mass", "density", "per_cell", "u", "u_spread", "at", "file", "self_field"});
  Species species{table["name"].file_name(), table.origin()};
  read_particle(table, species);
  read_places(table, space, species);
  if (const auto given = table.find("self_field")) {
    species.has_self_field = given->boolean();
    if (species.has_self_field && species.is_test())
      given->fail("test particles make no field; remove this, or give a 'density'");
  }
  const Variables allowed = in_space(space.dimensions);
  if (const auto u = table.find("u")) species.u = u->vector(3, allowed);
  if (const auto spread = table.find("u_spread")) {
    if (spread->is(Setting::Kind::list)) {
      species.u_spread = spread->vector(3, allowed);
    } else {
      species.u_spread.fill(spread->formula(allowed));
    }
  }
  return species;
}

std::string stored_name(const Species& species) { return lower_case(openpmd::plain_name(species.name)); }

}  // namespace

void require_sound(const Value& origin, const Space& space, std::span<const ParticleRow> rows) {
  for (const ParticleRow& row : rows) {
    if (!space.holds(space.wrapped(row.position))) {
      origin.fail(fmt::format("particle {} lies at {}, outside the domain; move or drop it", row.id,
                              format_point(row.position, space.dimensions)));
    }
    if (row.weight > 0 && row.weight < 1e40 && norm(row.motion) <= largest_u) continue;
    origin.fail(fmt::format("particle {} has u = {} and the weight {:g}; give γv/c up to {:g}, and a weight above 0",
                            row.id, format_point(row.motion, 3), row.weight, largest_u));
  }
}

std::vector<Species> read_species(const Value& root, const Space& space) {
  std::vector<Species> all;
  for (const Value& table : root.tables("species")) {
    Species species = read_one(table, space);
    if (std::ranges::any_of(all, [&](const Species& other) { return stored_name(other) == stored_name(species); })) {
      table["name"].fail(fmt::format(
          "'{}' is taken, or differs from another name in case or punctuation alone; choose another", species.name));
    }
    all.push_back(std::move(species));
  }
  return all;
}

}  // namespace meanfree::plasma
