#include "meanfree/md/system.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/base/extent.hpp"
#include "meanfree/io/elements.hpp"
#include "meanfree/run/domain_settings.hpp"

namespace meanfree::md {
namespace {

constexpr double most_atoms = 1e13;

struct Lattice {
  std::string name;
  int dimensions;
  double height;  ///< Of the unit cell along y, over its width.
  std::vector<Point> sites;
};

const std::vector<Lattice> lattices = {{"fcc", 3, 1, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}},
                                       {"bcc", 3, 1, {{0, 0, 0}, {0.5, 0.5, 0.5}}},
                                       {"sc", 3, 1, {{0, 0, 0}}},
                                       {"hex", 2, std::sqrt(3.0), {{0, 0, 0}, {0.5, 0.5, 0}}},
                                       {"square", 2, 1, {{0, 0, 0}}}};

System make_lattice(const Value& table, const std::optional<Value>& dimensions) {
  Words names;
  for (const Lattice& lattice : lattices) names.push_back(lattice.name);
  const Lattice& lattice = lattices[table["lattice"].choice(names)];
  if (dimensions && dimensions->count(2, 3) != lattice.dimensions) {
    dimensions->fail(fmt::format("the lattice '{}' has {}; remove this", lattice.name, lattice.dimensions));
  }
  Cell repeat = Cell::all(1);
  const Value given = table["repeat"];
  for (int a = 0; a < lattice.dimensions; ++a) {
    repeat[a] = (given.is(Setting::Kind::list) ? given.list(lattice.dimensions)[a] : given).count(1, 1 << 20);
  }
  const Index sites = std::ssize(lattice.sites);
  if (const double count = static_cast<double>(sites) * static_cast<double>(volume(box_up_to(repeat)));
      count > most_atoms) {
    given.fail(fmt::format("makes {:.3g} atoms; the limit is {:g}", count, most_atoms));
  }
  const double width =
      std::pow(static_cast<double>(sites) / (table["density"].positive() * lattice.height), 1.0 / lattice.dimensions);
  const Point cell(width, width * lattice.height, lattice.dimensions == 3 ? width : 0);
  std::array<Point, 3> edges;
  for (int a = 0; a < 3; ++a) edges[a][a] = cell[a] * static_cast<double>(repeat[a]);
  const auto atom = [&lattice, repeat, cell, sites](Index number) {
    const auto at = Extent<3>{repeat}.position(number / sites);
    return Atom{number, 0, Point::from([&](int a) {
                  return cell[a] * (static_cast<double>(at[a]) + lattice.sites[number % sites][a]);
                })};
  };
  const Index count = sites * volume(box_up_to(repeat));
  return {{{}, edges, lattice.dimensions}, count, {0, count}, atom, {""}, {0}, {count}};
}

/// Faces along x and y alone mean a plane.
int dimensions_of_file(const Value& root, const std::optional<Value>& given, const AtomFile& file) {
  if (given) return static_cast<int>(given->count(2, 3));
  if (file.is_flat) return 2;
  return std::ranges::any_of(Words{"all", "z", "z_min", "z_max"},
                             [&](const std::string& key) { return root["boundary"].find(key).has_value(); })
             ? 3
             : 2;
}

System from_file(const Value& name, const std::shared_ptr<AtomFile>& file, int dimensions) {
  const double level = file->atoms[0].position[2];
  const auto off_plane =
      std::ranges::find_if(file->atoms, [&](const Atom& atom) { return std::abs(atom.position[2] - level) > 1e-6; });
  if (dimensions == 2) {
    if (off_plane != file->atoms.end() || file->edges[0][2] != 0 || file->edges[1][2] != 0) {
      name.fail(
          "is taken as 2D, but its atoms or its box do not lie in one plane of z; give [boundary] a kind for z, and "
          "remove md.dimensions");
    }
    for (Atom& atom : file->atoms) atom.position[2] = atom.velocity[2] = file->origin[2] = 0;
  }
  System system{{file->origin, file->edges, dimensions},
                std::ssize(file->atoms),
                {file->atoms.front().id, file->atoms.back().id + 1},
                [file](Index number) { return file->atoms[number]; },
                file->elements,
                file->masses,
                std::vector<Index>(file->masses.size())};
  if (!(system.box.volume > 1e-9 * norm(system.box.edges[0]) * norm(system.box.edges[1]) * norm(system.box.edges[2]))) {
    name.fail("its box has no volume; give three edges that do not lie in a plane");
  }
  const double apart = std::sqrt(system.box.heights[0] * system.box.heights[1] / static_cast<double>(system.count));
  if (dimensions == 3 && off_plane == file->atoms.end() && system.count > 3 &&
      system.box.heights[2] <= std::min(1.0, apart)) {
    name.fail(
        "its atoms lie in one plane of a thin box, as in a 2D run; set md.dimensions = 2, or make the box deeper");
  }
  for (const Atom& atom : file->atoms) ++system.counts[atom.type];
  system.has_pair_coefficients = file->has_pair_coefficients;
  return system;
}

void choose_masses(const Value& table, const Units& units, System& system) {
  if (const auto given = table.find("mass")) {
    const std::vector<Value> masses =
        given->is(Setting::Kind::list) ? given->list(system.types()) : std::vector(system.types(), *given);
    std::ranges::transform(masses, system.masses.begin(), &Value::positive);
  }
  for (Index type = 0; type < system.types(); ++type) {
    double& mass = system.masses[type];
    const Element* element = find_element(system.elements[type]);
    if (mass == 0)
      mass = &units == unit_systems.data() || system.counts[type] == 0 ? 1 : element != nullptr ? element->mass : 0;
    if (mass == 0) table.fail(fmt::format("the type {} has no mass; give 'mass', in daltons", system.type_name(type)));
  }
}

void require_inside(const Value& name, const AtomFile& file, const SimulationBox& box) {
  for (const Atom& atom : file.atoms) {
    const Point own = box.own(atom.position - box.origin);
    for (int a = 0; a < box.dimensions; ++a) {
      if (box.periodic[a] || std::abs(own[a] / box.heights[a] - 0.5) <= 0.5 + 1e-9) continue;
      name.fail(
          fmt::format("atom {} at {} lies outside the box, past a face of {} that reflects; move it inside, or make "
                      "that axis periodic",
                      atom.id, format_point(atom.position, box.dimensions), axis_names[a]));
    }
  }
}

}  // namespace

System read_system(const Value& root, const Units& units, const std::optional<Value>& dimensions) {
  const Value table = root["atoms"];
  table.allow({"file", "lattice", "repeat", "density", "mass", "temperature"});
  const std::optional<Value> name = table.find("file");
  if (!name && !table.find("lattice")) table.fail("give a 'file', or a 'lattice' with its 'repeat' and 'density'");
  std::shared_ptr<AtomFile> file;
  if (name) {
    for (const char* key : {"lattice", "repeat", "density"}) {
      if (table.find(key)) table[key].fail("'file' is given too, and has its own atoms; remove one of them");
    }
    try {
      file = std::make_shared<AtomFile>(read_atoms(name->path()));
    } catch (const InputError& error) {
      name->fail(error.what());
    }
    const bool names_units = std::ranges::count(unit_systems, file->units, &Units::name) > 0;
    if (names_units && file->units != units.name) {
      name->fail(fmt::format("was written in {} units, and md.units is {}; give the same", file->units, units.name));
    }
  }
  System system =
      name ? from_file(*name, file, dimensions_of_file(root, dimensions, *file)) : make_lattice(table, dimensions);
  Space faces{.dimensions = system.box.dimensions};
  read_face_kinds<int>(root["boundary"], {"periodic", "reflect"}, faces);
  system.box.periodic = faces.periodic;
  system.embedded = EmbeddedAtoms::read(root, units, system.elements);
  for (Index type = 0; system.embedded && type < system.types(); ++type) {
    const std::size_t element = system.embedded->element_of_type[type];
    system.elements[type] = system.embedded->file.elements[element];
    if (system.masses[type] == 0) system.masses[type] = system.embedded->file.masses[element];
  }
  choose_masses(table, units, system);
  if (name) {
    require_inside(*name, *file, system.box);
    for (Atom& atom : file->atoms)
      atom.velocity *= file->has_momenta ? units.speed_from_ase / system.masses[atom.type] : 1;
  }
  if (const auto temperature = table.find("temperature")) {
    system.temperature = temperature->number();
    if (*system.temperature < 0) temperature->fail("is negative; give 0 or more");
    if (system.count == 1 && *system.temperature > 0)
      temperature->fail("one atom with no net momentum has none; remove it");
  }
  system.is_at_rest =
      !name && system.temperature.value_or(0) == 0 && std::ranges::count(faces.periodic, true) == faces.dimensions;
  return system;
}

}  // namespace meanfree::md
