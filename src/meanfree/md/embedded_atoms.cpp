#include "meanfree/md/embedded_atoms.hpp"

#include <fmt/format.h>

#include <ranges>

#include "meanfree/base/error.hpp"
#include "meanfree/md/physics/eam.hpp"

namespace meanfree::md {
namespace {

/// A record's number must be exact in float32.
constexpr Index most_records = 1 << 23;

std::size_t find_name(const Setfl& file, const std::string& name, const Value& place) {
  const auto found =
      std::ranges::find(file.elements, lower_case(name), [](const auto& own) { return lower_case(own); });
  if (found == file.elements.end())
    place.fail(
        fmt::format("the potential has no element '{}'; give 'elements' from {}", name, alternatives(file.elements)));
  return found - file.elements.begin();
}

/// The cubic from one point to the next, with slopes from five points. These are the curves that LAMMPS takes, and so
/// those that published potentials were tested with.
std::array<double, 4> cubic(const Setfl::Function& y, std::size_t i) {
  const auto slope = [&](std::size_t n) {
    if (n >= 2 && n + 2 < y.size()) return (y[n - 2] - y[n + 2] + 8 * (y[n + 1] - y[n - 1])) / 12;
    const std::size_t first = n > 0 ? n - 1 : 0;
    const std::size_t last = std::min(n + 1, y.size() - 1);
    return (y[last] - y[first]) / static_cast<double>(last - first);
  };
  const double rise = y[i + 1] - y[i];
  return {y[i], slope(i), 3 * rise - 2 * slope(i) - slope(i + 1), slope(i) + slope(i + 1) - 2 * rise};
}

template <bool IsOne>
void lay_out_pairs(const Setfl& file, const std::vector<std::size_t>& elements, EamTables& tables) {
  std::vector<std::array<double, density_numbers<IsOne>>> densities;
  std::vector<std::array<double, push_numbers<IsOne>>> pushes;
  for (std::size_t pair = 0; pair < elements.size() * elements.size(); ++pair) {
    const std::array both = {elements[pair / elements.size()], elements[pair % elements.size()]};
    for (std::size_t i = 0; i + 1 < file.pairs[0].size(); ++i) {
      auto& density = densities.emplace_back();
      auto& push = pushes.emplace_back();
      std::ranges::copy(cubic(file.pair(both[0], both[1]), i), push.begin());
      for (int side = 0; side < (IsOne ? 1 : 2); ++side) {
        const std::array<double, 4> own = cubic(file.density_at(both[side], both[1 - side]), i);
        std::ranges::copy(own, &density[4 * side]);
        for (int n = 1; n < 4; ++n) push[3 + 3 * side + n] = n * own[n] / file.distance_step;
      }
    }
  }
  tables.densities = pairs::lay_out_table<density_numbers<IsOne>>(densities);
  tables.pushes = pairs::lay_out_table<push_numbers<IsOne>>(pushes);
}

}  // namespace

std::shared_ptr<const EmbeddedAtoms> EmbeddedAtoms::read(const Value& root, const Units& units, const Words& elements) {
  const std::vector<Value> tables = root.tables("pair");
  const auto table = std::ranges::find_if(tables, [](const Value& each) {
    const std::optional<Value> kind = each.find("potential");
    return kind && kind->is(Setting::Kind::text) && lower_case(kind->text()) == "eam";
  });
  if (table == tables.end()) return nullptr;
  table->allow({"potential", "file", "elements"});
  if (tables.size() > 1) table->fail("eam holds for all pairs of types; remove the other [[pair]] tables");
  if (units.electronvolt == 0) table->fail("eam files are in eV and Å; give md.units as metal or real");
  const auto made = std::make_shared<EmbeddedAtoms>();
  Setfl& file = made->file;
  const Value name = (*table)["file"];
  try {
    file = read_setfl(name.path());
  } catch (const InputError& error) {
    name.fail(error.what());
  }
  for (auto* functions : {&file.embedding, &file.pairs}) {
    for (double& energy : std::views::join(*functions)) energy *= units.electronvolt;
  }
  const std::optional<Value> given = table->find("elements");
  const std::vector<Value> names = given ? given->one_or_many() : std::vector<Value>();
  if (given && names.size() != elements.size())
    given->fail(fmt::format("has {}, and the atoms have {} types; give one for each", names.size(), elements.size()));
  for (std::size_t type = 0; type < elements.size(); ++type) {
    if (!given && elements[type].empty() && file.elements.size() > 1)
      table->fail(fmt::format("give the 'elements' of the types, each {}", alternatives(file.elements)));
    made->element_of_type.push_back(given                    ? find_name(file, names[type].text(), names[type])
                                    : elements[type].empty() ? 0
                                                             : find_name(file, elements[type], *table));
  }
  if (const std::size_t used = std::min(elements.size(), file.elements.size());
      static_cast<Index>(used * used * file.pairs[0].size()) > most_records)
    name.fail(fmt::format("has over {} points for all pairs of its elements, which is the limit", most_records));
  return made;
}

EamTables::EamTables(const EmbeddedAtoms& given) {
  std::vector<std::size_t> elements;
  std::vector<std::array<double, 4>> cubics;
  for (const std::size_t element : given.element_of_type) {
    kind_of_type.push_back(static_cast<std::int32_t>(std::ranges::find(elements, element) - elements.begin()));
    if (kind_of_type.back() < std::ssize(elements)) continue;
    elements.push_back(element);
    const Setfl::Function& energy = given.file.embedding[element];
    for (std::size_t i = 0; i + 1 < energy.size(); ++i) cubics.push_back(cubic(energy, i));
  }
  kinds = std::ssize(elements);
  embedding = pairs::lay_out_table<4>(cubics);
  kinds == 1 ? lay_out_pairs<true>(given.file, elements, *this) : lay_out_pairs<false>(given.file, elements, *this);
}

}  // namespace meanfree::md
