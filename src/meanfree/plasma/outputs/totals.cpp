#include "meanfree/plasma/outputs/outputs.hpp"

namespace meanfree::plasma {
namespace {

class Totals : public Output {
 public:
  explicit Totals(Source source) : source_(std::move(source)) {}

  Words columns() const override {
    return {"electric_energy", "magnetic_energy", "kinetic_energy", "particles", "lost", "gauss_error"};
  }

  void write(const Frame& frame) override {
    const Readings& readings = source_.readings();
    double kinetic_energy = 0;
    Index particles = 0;
    for (Index kind = 0; const Species& species : source_.problem.settings.species) {
      const ParticleReadings::Tally tally = readings.particles->tally(kind++, !species.is_test());
      particles += tally.count;
      kinetic_energy += species.is_test() ? 0 : tally.kinetic_energy;
    }
    const Index lost = readings.particles ? readings.particles->made() - particles : 0;
    const auto [electric, magnetic] = readings.fields->energies();
    frame.append(std::array{electric, magnetic, kinetic_energy, static_cast<double>(particles),
                            static_cast<double>(lost), readings.fields->gauss_error()});
  }

 private:
  Source source_;
};

}  // namespace

OutputKind totals_output(const Source& source) {
  return {"totals", {}, [source](const Value& /*table*/) { return std::make_unique<Totals>(source); }};
}

}  // namespace meanfree::plasma
