#include "meanfree/plasma/outputs/outputs.hpp"
#include "meanfree/run/outputs/one_row.hpp"

namespace meanfree::plasma {

OutputKind totals_output(const Source& source) {
  const auto row = [source](const Frame& /*frame*/) -> std::vector<double> {
    const Readings& readings = source.readings();
    double kinetic_energy = 0;
    Index particles = 0;
    for (Index kind = 0; const Species& species : source.problem.settings.species) {
      const ParticleReadings::Tally tally = readings.particles->tally(kind++, !species.is_test());
      particles += tally.count;
      kinetic_energy += species.is_test() ? 0 : tally.kinetic_energy;
    }
    const Index lost = readings.particles ? readings.particles->made() - particles : 0;
    const auto [electric, magnetic] = readings.fields->energies();
    return {electric,
            magnetic,
            kinetic_energy,
            static_cast<double>(particles),
            static_cast<double>(lost),
            readings.fields->gauss_error()};
  };
  return one_row_output(
      "totals", {"electric_energy", "magnetic_energy", "kinetic_energy", "particles", "lost", "gauss_error"}, row);
}

}  // namespace meanfree::plasma
