#include "meanfree/run/outputs/species.hpp"

#include "meanfree/run/outputs/track.hpp"

namespace meanfree {
namespace {

std::vector<ParticleRow> rows_of(const Species::State& state, const std::vector<Index>& wanted) {
  std::vector<ParticleRow> rows;
  state.particles.for_each_range_of(wanted, [&](Range range) {
    const std::vector<Index> ids = state.particles.id.read(range);
    const std::vector<Point> positions = state.particles.position.read(range);
    const std::vector<Point> velocities = state.velocity.read(range);
    for (std::size_t i = 0; i < ids.size(); ++i) rows.push_back({ids[i], positions[i], velocities[i]});
  });
  return rows;
}

}  // namespace

std::vector<ParticleRow> Species::rows() const {
  const auto& [particles, velocity] = now();
  const std::vector<Point> positions = particles.position.read();
  const std::vector<Point> velocities = velocity.read();
  std::vector<ParticleRow> all;
  for (const Index id : particles.id.read()) all.push_back({id, positions[all.size()], velocities[all.size()]});
  return all;
}

std::vector<Species> choose_species(const std::vector<Species>& all, const Value& names) {
  Words known;
  for (const Species& species : all) known.push_back(species.name);
  std::vector<Species> chosen;
  for (const std::size_t i : pick_species(known, names, "tracer")) chosen.push_back(all[i]);
  return chosen;
}

OutputKind track_output(const std::vector<Species>& all, int dimensions, std::size_t defaults) {
  std::vector<Trackable> kinds;
  for (const Species& species : all) {
    kinds.push_back({species.name, species.ids, kinds.size() < defaults,
                     [now = species.now](const std::vector<Index>& ids) { return rows_of(now(), ids); }});
  }
  return track_output(kinds, "tracer", dimensions, component_names("velocity", {0, dimensions}));
}

}  // namespace meanfree
