#include "meanfree/run/outputs/species.hpp"

namespace meanfree {

std::vector<Species> choose_species(const std::vector<Species>& all, const Value& names) {
  if (all.empty()) names.fail("the case has no particles; add a [[tracer]], or remove this");
  Words known;
  for (const Species& species : all) known.push_back(species.name);
  std::vector<Species> chosen;
  for (const Value& name : names.is(Setting::Kind::list) ? names.list() : std::vector{names}) {
    const Species& species = all[name.choice(known)];
    if (std::ranges::count(chosen, species.name, &Species::name) > 0)
      name.fail("repeats an earlier species; remove it");
    chosen.push_back(species);
  }
  if (chosen.empty()) names.fail("is empty; name a species");
  return chosen;
}

}  // namespace meanfree
