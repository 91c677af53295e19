#include "meanfree/plasma/outputs/outputs.hpp"

namespace meanfree::plasma {
namespace {

OutputKind tracks(const Source& source) {
  const Settings& settings = source.problem.settings;
  const bool has_tests = std::ranges::any_of(settings.species, &Species::is_test);
  std::vector<Trackable> kinds;
  for (Index kind = 0; const Species& species : settings.species) {
    const Index count = species.per_cell == 0      ? std::ssize(species.at) + std::ssize(species.listed)
                        : settings.window.exists() ? Index{1} << 53
                                                   : species.per_cell * volume(box_up_to(settings.space.cells));
    const auto rows = [source, own = kind++](const std::vector<Index>& ids) {
      std::vector<ParticleRow> all;
      source.readings().particles->read(
          own, ids, [&](std::span<const ParticleRow> some) { all.insert(all.end(), some.begin(), some.end()); });
      return all;
    };
    kinds.push_back({species.name, {0, count}, species.is_test() == has_tests, rows});
  }
  return track_output(kinds, species_table, settings.space.dimensions, component_names("u", {0, 3}));
}

OutputKind histograms(const Source& source) {
  const bool has_z = source.problem.settings.space.dimensions == 3;
  return histogram_output(
      {source.species_names(),
       species_table,
       {{"x", "m"}, {"y", "m"}, {has_z ? "z" : "", "m"}, {"u_x"}, {"u_y"}, {"u_z"}, {"gamma"}, {"energy", "J"}},
       [source](std::size_t kind, std::span<const HistogramAxis> axes, const Where& where) {
         return source.readings().particles->histogram(static_cast<Index>(kind), axes, where);
       },
       [has_z](const Value& output) { return read_where(output, has_z ? 3 : 2); }});
}

}  // namespace

std::vector<FieldName> Source::fields() const {
  std::vector<FieldName> names = {{"E", "V/m", {0, 3}}, {"B", "T", {0, 3}}, {"J", "A/m²", {0, 3}}, {"rho", "C/m³"}};
  for (const std::string& species : species_names()) names.push_back({"density_" + species, "1/m³"});
  return names;
}

Words Source::species_names() const {
  Words names;
  for (const Species& species : problem.settings.species) names.push_back(species.name);
  return names;
}

std::vector<OutputKind> output_kinds(const Source& source) {
  return {totals_output(source), points_output(source), line_output(source),    tracks(source),
          histograms(source),    image_output(source),  snapshot_output(source)};
}

}  // namespace meanfree::plasma
