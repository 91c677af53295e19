#include "meanfree/md/potential.hpp"

#include <fmt/format.h>

#include "meanfree/md/physics/laws.hpp"

namespace meanfree::md {
namespace {

void read_lennard_jones(const Value& table, Potential& potential) {
  const double epsilon = table["epsilon"].number();
  const double sigma = table["sigma"].positive();
  if (epsilon < 0) table["epsilon"].fail("is negative; give the depth of the well, from 0 on");
  potential.lennard_jones = {epsilon, sigma};
  potential.description = fmt::format("lj with epsilon {:g} and sigma {:g}", epsilon, sigma);
  const std::array<double, 2> own = lennard_jones_area_and_offset(epsilon, sigma);
  potential.energy = [own](double r) { return lennard_jones_energy(own[0], own[1], own[0] / (r * r)); };
  potential.force = [own](double r, double /*step*/) { return r * lennard_jones_push(own[1], own[0] / (r * r)); };
}

void read_formula(const Value& table, Potential& potential) {
  const Value given = table["energy"];
  const auto energy = [formula = given.formula(in_space(1))](double r) { return formula({r, 0, 0}); };
  potential.description = "a formula";
  potential.energy = energy;
  potential.force = [energy](double r, double step) {
    const auto across = [&](double way) { return energy(r - way) - energy(r + way); };
    return (8 * across(step / 2) - across(step)) / (6 * step);
  };
  // Nearer in, a formula may have a hard core.
  for (int i = 0; i <= 100; ++i) {
    const double r = potential.cutoff * (1 - 1e-3 * i);
    if (!std::isfinite(energy(r)))
      given.fail(fmt::format("is {} at r = {:g}; give a formula that is finite up to the cutoff", energy(r), r));
  }
}

struct PotentialKind {
  std::string name;
  Words keys;
  void (*read)(const Value& table, Potential& potential);
};

Potential read_potential(const Value& table) {
  static const std::vector<PotentialKind> kinds = {{"lj", {"epsilon", "sigma"}, read_lennard_jones},
                                                   {"formula", {"energy"}, read_formula},
                                                   {"table", {"file"}, read_table},
                                                   {"eam", {"file", "elements"}, nullptr}};
  const PotentialKind& kind = table.variant("potential", kinds, {"types", "cutoff", "shift"});
  Potential potential{.origin = table.origin()};
  if (kind.name != "table" || table.find("cutoff")) potential.cutoff = table["cutoff"].positive();
  if (const auto shift = table.find("shift")) potential.shifts = shift->boolean();
  kind.read(table, potential);
  return potential;
}

/// Several types may be of one element.
std::vector<Index> read_types(const Value& value, const System& system) {
  std::vector<Index> types;
  if (value.is(Setting::Kind::text)) {
    for (Index type = 0; type < system.types(); ++type) {
      if (lower_case(system.elements[type]) == lower_case(value.text())) types.push_back(type);
    }
    if (!types.empty()) return types;
    if (std::isdigit(static_cast<unsigned char>(value.text()[0])) == 0) {
      Words names;
      for (Index type = 0; type < system.types(); ++type) names.push_back(system.type_name(type));
      value.fail(fmt::format("the atoms have no type '{}'; give {}", value.text(), alternatives(names)));
    }
  }
  return {value.count(1, system.types()) - 1};
}

}  // namespace

Potentials read_potentials(const Value& root, const System& system) {
  const Index types = system.types();
  if (system.embedded) {
    const Setfl& file = system.embedded->file;
    const std::string description = fmt::format("eam, with tables of {} distances", file.pairs[0].size());
    return {{{root["pair"].origin(), description, file.cutoff}}, types, std::vector(types * types, 0)};
  }
  Potentials potentials{{}, types, std::vector(types * types, -1)};
  int for_all = -1;
  for (const Value& table : root.tables("pair")) {
    const auto number = static_cast<int>(potentials.all.size());
    potentials.all.push_back(read_potential(table));
    const auto claim = [&](int& chosen) {
      if (chosen >= 0 && chosen != number)
        table.fail(fmt::format("is for the same types as {}; remove one of them", potentials.all[chosen].origin));
      chosen = number;
    };
    const std::optional<Value> given = table.find("types");
    if (!given) {
      claim(for_all);
      continue;
    }
    for (const Index a : read_types(given->list(2)[0], system)) {
      for (const Index b : read_types(given->list(2)[1], system)) {
        claim(potentials.chosen[a * types + b]);
        claim(potentials.chosen[b * types + a]);
      }
    }
  }
  for (Index pair = 0; pair < types * types; ++pair) {
    int& chosen = potentials.chosen[pair];
    const Index a = pair / types;
    const Index b = pair % types;
    if (chosen < 0) chosen = for_all;
    if (chosen < 0 && system.counts[a] > 0 && system.counts[b] > 0) {
      (potentials.all.empty() ? root : root["pair"])
          .fail(fmt::format("the types {} and {} have no potential; add a [[pair]] with types = [{}, {}], or one with "
                            "no 'types' for all others{}",
                            system.type_name(a), system.type_name(b), a + 1, b + 1,
                            system.has_pair_coefficients ? " (the file's Pair Coeffs do not count)" : ""));
    }
    chosen = std::max(chosen, 0);
  }
  return potentials;
}

}  // namespace meanfree::md
