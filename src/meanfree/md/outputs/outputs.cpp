#include "meanfree/md/outputs/outputs.hpp"

#include "meanfree/run/outputs/one_row.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree::md {
namespace {

std::vector<double> totals(const Source& source) {
  Engine& engine = source.engine();
  const System& system = source.problem.system;
  const double kinetic = engine.atoms.kinetic_energy();
  const auto [potential, virial] = engine.energies();
  return {static_cast<double>(engine.atoms.set.total()),
          engine.atoms.temperature_of(kinetic),
          kinetic,
          potential,
          kinetic + potential,
          source.problem.units.pressure * (2 * kinetic + virial) / (system.box.dimensions * system.box.volume)};
}

OutputKind tracks(const Source& source) {
  std::vector<Trackable> kinds;
  for (const std::string& name : source.species_names()) {
    const auto rows = [source, species = kinds.size()](const std::vector<Index>& ids) {
      std::vector<ParticleRow> all;
      for (const AtomRow& atom : source.rows({&species, 1}, ids))
        all.push_back({atom.id, atom.position, atom.velocity});
      return all;
    };
    kinds.push_back({name, source.problem.system.ids, kinds.empty(), rows});
  }
  const int dimensions = source.problem.system.box.dimensions;
  return track_output(kinds, "atoms", dimensions, component_names("velocity", {0, dimensions}));
}

}  // namespace

Words Source::species_names() const {
  Words names = {"atoms"};
  for (Index type = 0; type < problem.system.types(); ++type) {
    if (std::ranges::count(names, problem.system.type_name(type)) == 0) names.push_back(problem.system.type_name(type));
  }
  return names;
}

std::vector<AtomRow> Source::rows(std::span<const std::size_t> species, const std::vector<Index>& ids) const {
  const Words names = species_names();
  std::vector<bool> is_shown;
  for (Index type = 0; type < problem.system.types(); ++type) {
    is_shown.push_back(std::ranges::any_of(
        species, [&](std::size_t i) { return i == 0 || names[i] == problem.system.type_name(type); }));
  }
  std::vector<AtomRow> all = engine().atoms.rows(ids);
  std::erase_if(all, [&](const AtomRow& atom) { return !is_shown[atom.type]; });
  return all;
}

std::vector<std::size_t> Source::pick(const Value& table) const {
  const std::optional<Value> names = table.find("species");
  return names ? pick_species(species_names(), *names, "atoms") : std::vector<std::size_t>{0};
}

std::vector<OutputKind> output_kinds(const Source& source) {
  return {one_row_output("totals",
                         {"particles", "temperature", "kinetic_energy", "potential_energy", "total_energy", "pressure"},
                         [source](const Frame&) { return totals(source); }),
          one_row_output("msd", {"msd"},
                         [source](const Frame&) { return std::vector{source.engine().mean_square_displacement()}; }),
          tracks(source),
          rdf_output(source),
          image_output(source),
          snapshot_output(source)};
}

}  // namespace meanfree::md
