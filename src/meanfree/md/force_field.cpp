#include "meanfree/md/force_field.hpp"

#include "meanfree/md/physics/laws.hpp"

namespace meanfree::md {
namespace {

constexpr Index most_coefficients = 1 << 24;

/// Splines need not be exact where the energy is this many times that of the outer parts, since no atom gets there.
constexpr double unreachable = 1e4;

/// Of the force over the distance, and of the energy.
std::array<pairs::Curve, 2> curves_of(const Potential& potential) {
  const double cutoff = potential.cutoff;
  const double shift = potential.shift();
  const auto force = [&potential, cutoff](double t, double width) {
    const double r = cutoff * std::sqrt(t);
    return potential.force(r, 1e-3 * r * width / t) / r;
  };
  const auto energy = [&potential, cutoff, shift](double t, double /*width*/) {
    return potential.energy(cutoff * std::sqrt(t)) - shift;
  };
  const double least = std::pow(potential.least_distance / cutoff, 2);
  std::array<pairs::Curve, 2> curves = {{{force, 1e-300, least, 1}, {energy, 1e-300, least, 1}}};
  // The scale is that of the well. Without one, it is that of the outer third.
  double well = 0;
  for (int n = 0; 0.99 * std::pow(0.97, n) > std::max(least, 1e-4); ++n) {
    const double t = 0.99 * std::pow(0.97, n);
    const double value = energy(t, 0);
    if (!(t > 0.45 || value <= unreachable * std::max(curves[1].scale, -well))) break;
    well = std::min(well, value);
    for (pairs::Curve& curve : curves) {
      if (t > 0.45 || value == well) curve.scale = std::fmax(curve.scale, std::abs(curve.value(t, 0.1 * t)));
      curve.checked_from = t;
    }
  }
  return curves;
}

}  // namespace

ForceField::ForceField(const System& system, const Potentials& potentials, bool is_double) {
  if (system.embedded) {
    form = Form::embedded;
    eam = EamTables(*system.embedded);
    types = eam.kinds;
    return;
  }
  const bool is_alike = std::ranges::count(potentials.chosen, potentials.chosen[0]) == std::ssize(potentials.chosen);
  types = is_alike ? 1 : potentials.types;
  std::vector<std::array<double, pair_numbers>> records(types * types);
  std::array<std::vector<pairs::Curve>, 2> curves;
  bool has_other_kinds = false;
  for (Index pair = 0; pair < types * types; ++pair) {
    const Potential& potential = potentials.between(pair / types, pair % types);
    records[pair][per_cutoff_squared] = 1 / (potential.cutoff * potential.cutoff);
    records[pair][energy_shift] = potential.shift();
    has_other_kinds = has_other_kinds || !potential.lennard_jones;
    if (!potential.lennard_jones) continue;
    const auto [epsilon, sigma] = *potential.lennard_jones;
    std::ranges::copy(lennard_jones_area_and_offset(epsilon, sigma), &records[pair][area]);
  }
  numbers = pairs::lay_out_table<pair_numbers>(records);
  if (!has_other_kinds) {
    form = Form::lennard_jones;
    return;
  }
  for (Index pair = 0; pair < types * types; ++pair) {
    const std::array<pairs::Curve, 2> own = curves_of(potentials.between(pair / types, pair % types));
    for (int i = 0; i < 2; ++i) curves[i].push_back(own[i]);
  }
  const double tolerance = is_double ? 1e-10 : 3e-6;
  for (spline = {2};; ++spline.bits) {
    auto [force_table, force_error] = pairs::fit_spline(spline, curves[0]);
    auto [energy_table, energy_error] = pairs::fit_spline(spline, curves[1]);
    forces = std::move(force_table);
    energies = std::move(energy_table);
    error = std::max(force_error, energy_error);
    if (error <= tolerance || spline.bits == pairs::SplineForm::most_bits || 2 * std::ssize(forces) > most_coefficients)
      break;
  }
}

}  // namespace meanfree::md
