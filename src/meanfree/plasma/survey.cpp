#include "meanfree/plasma/survey.hpp"

#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

#include "meanfree/base/error.hpp"
#include "meanfree/base/extent.hpp"
#include "meanfree/base/physical_constants.hpp"
#include "meanfree/base/random.hpp"
#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::plasma {
namespace {

constexpr double few_samples = 1 << 15;
constexpr double most_samples = 1 << 23;
constexpr Index samples_at_once = 1 << 12;

/// Charges cancel if this share of them is left.
constexpr double neutral = 1e-6;

/// Places in a box of cells, one in each of as many equal parts. A cell has up to 16 along an axis, which find a thin
/// foil. Where parts are larger than cells, each has its place at random, so that no plane is missed.
struct Samples {
  Samples(const CellBox& cells, Variables uses, double most = most_samples) : box(cells) {
    for (int a = 0; a < 3; ++a) counts[a] = (uses & (1U << a)) != 0 ? box[a].size() : 1;
    const auto total = [&] { return Point(counts)[0] * Point(counts)[1] * Point(counts)[2]; };
    for (int round = 0; round < 4 && total() < few_samples; ++round) {
      for (int a = 0; a < 3; ++a) counts[a] *= (uses & (1U << a)) != 0 ? 2 : 1;
    }
    while (total() > most) {
      Index& longest = *std::ranges::max_element(counts);
      longest = divide_up(longest, 2);
    }
  }

  double cells_each(int axis) const {
    return static_cast<double>(box[axis].size()) / static_cast<double>(counts[axis]);
  }

  Point position(const Space& space, Index number) const {
    const auto sample = Extent<3>{counts}.position(number);
    const std::array<double, 4> lots = Random(0, number).four_uniform();
    return space.used(Point::from([&](int a) {
      const double within = cells_each(a) > 1 && counts[a] > 1 ? lots[a] : 0.5;
      return space.lower[a] + space.spacing(a) * (static_cast<double>(box[a].begin) +
                                                  (static_cast<double>(sample[a]) + within) * cells_each(a));
    }));
  }

  CellBox box;
  Cell counts;
};

/// What some samples show.
struct Findings {
  std::vector<Survey::OfSpecies> species;
  double frequency_squared = 0;
  double most_charge = 0;  ///< Of all signs together.
  double worst_excess = 0;
  Point worst_place;
  std::vector<double> per_cell;  ///< By sample.
};

Findings look_at(const Settings& settings, std::span<const Point> points) {
  const int dimensions = settings.space.dimensions;
  Findings found{.per_cell = std::vector<double>(points.size())};
  std::vector<double> frequencies(points.size());
  std::vector<double> net(points.size());
  std::vector<double> gross(points.size());
  for (const Species& species : settings.species) {
    Survey::OfSpecies& own = found.species.emplace_back();
    if (species.is_test()) continue;
    const std::vector<double> densities = densities_at(species, points, dimensions);
    std::vector<std::size_t> filled;
    std::vector<Point> places;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (densities[i] <= 0) continue;
      filled.push_back(i);
      places.push_back(points[i]);
    }
    const std::vector<Point> u = vectors_at(species, "u", species.u, places, dimensions);
    const std::vector<Point> spreads = vectors_at(species, "u_spread", species.u_spread, places, dimensions);
    for (std::size_t n = 0; n < filled.size(); ++n) {
      const std::size_t i = filled[n];
      const double squared = densities[i] * species.charge * species.charge / (si::permittivity * species.mass);
      frequencies[i] += squared / std::sqrt(1 + dot(u[n], u[n]));
      const double charge = species.has_self_field ? 0 : species.charge * densities[i];
      net[i] += charge;
      gross[i] += std::abs(charge);
      found.per_cell[i] += static_cast<double>(species.per_cell);
      own.peak_density = std::max(own.peak_density, densities[i]);
      const double spread = norm(spreads[n]) / std::sqrt(3.0);
      if (spread > 0) own.debye_length = std::min(own.debye_length, spread * si::light_speed / std::sqrt(squared));
    }
  }
  found.frequency_squared = std::ranges::max(frequencies);
  found.most_charge = std::ranges::max(gross);
  const auto worst = std::ranges::max_element(net, {}, [](double charge) { return std::abs(charge); });
  found.worst_excess = *worst;
  found.worst_place = points[worst - net.begin()];
  return found;
}

void require_neutral(const Settings& settings, const std::vector<Findings>& parts) {
  const Findings& worst =
      *std::ranges::max_element(parts, {}, [](const Findings& part) { return std::abs(part.worst_excess); });
  const double most = std::ranges::max_element(parts, {}, &Findings::most_charge)->most_charge;
  if (settings.has_background || std::abs(worst.worst_excess) <= neutral * most) return;
  throw InputError(fmt::format(
      "{}: the species' charges do not cancel: {:.4g} C/m^3 are left at {}; add a species of the other sign, set "
      "plasma.background = true for fixed charge that cancels them, or give a beam self_field = true",
      std::ranges::find_if_not(settings.species, &Species::is_test)->origin, worst.worst_excess,
      format_point(worst.worst_place, settings.space.dimensions)));
}

/// Returns the highest plasma frequency of a cell.
double look_at_list(const Settings& settings, const Species& species, Survey::OfSpecies& found) {
  if (!settings.has_background && !species.has_self_field) {
    throw InputError(
        fmt::format("{}: nothing is known to cancel the charge of particles from a file; set plasma.background = true, "
                    "or give a beam self_field = true",
                    species.origin));
  }
  const Space& space = settings.space;
  const double cell_volume = space.spacing(0) * space.spacing(1) * (space.dimensions == 3 ? space.spacing(2) : 1);
  std::unordered_map<Index, Vec<double, 2>> sums;
  Vec<double, 2> highest;
  for (const ParticleRow& row : species.listed) {
    Vec<double, 2>& own = sums[place_in(box_up_to(space.cells), space.cell_of(space.wrapped(row.position)))];
    own += row.weight / cell_volume * Vec<double, 2>(1, 1 / std::sqrt(1 + dot(row.motion, row.motion)));
    highest = {std::max(highest[0], own[0]), std::max(highest[1], own[1])};
  }
  found.peak_density = highest[0];
  return std::abs(species.charge) * std::sqrt(highest[1] / (si::permittivity * species.mass));
}

}  // namespace

std::vector<double> densities_at(const Species& species, std::span<const Point> points, int dimensions) {
  std::vector<double> values = finite_values(species.density, points, dimensions, species.origin, "density");
  if (values.empty()) return values;
  // A profile that just touches zero may miss it by rounding.
  const auto [least, most] = std::ranges::minmax_element(values);
  if (*least >= -1e-9 * std::abs(*most)) return values;
  throw InputError(fmt::format("{}.density: is {:.4g} at {}; keep it from 0 on, as with max(..., 0)", species.origin,
                               *least, format_point(points[least - values.begin()], dimensions)));
}

std::vector<Point> vectors_at(const Species& species, const char* key, const VectorFormula& vector,
                              std::span<const Point> points, int dimensions) {
  std::vector<Point> vectors(points.size());
  for (int a = 0; a < 3; ++a) {
    if (vector[a].is_zero()) continue;
    const std::vector<double> values = finite_values(vector[a], points, dimensions, species.origin, key);
    const double least = &vector == &species.u_spread ? 0 : -largest_u;
    for (std::size_t i = 0; i < points.size(); ++i) {
      vectors[i][a] = values[i];
      if (values[i] >= least && values[i] <= largest_u) continue;
      throw InputError(fmt::format("{}.{}: is {:.4g} at {}; give γv/c, from {:g} to {:g}", species.origin, key,
                                   values[i], format_point(points[i], dimensions), least, largest_u));
    }
  }
  return vectors;
}

void require_finite_external(const Settings& settings, const Clock& clock) {
  const GivenFields& given = settings.external;
  const bool varies = (given.uses() & in_time) != 0 || settings.window.exists();
  const Index moments = given.uses() == 0 ? 0 : varies ? std::min<Index>(clock.steps + 1, 65) : 1;
  for (Index moment = 0; moment < moments; ++moment) {
    const double time = clock.time(clock.steps * moment / std::max<Index>(moments - 1, 1));
    const Cell shift = Cell::along(std::max(settings.window.axis, 0), settings.window.shift_at(time));
    const Samples samples(moved(box_up_to(settings.space.cells), shift), given.uses(),
                          varies ? samples_at_once : few_samples);
    std::vector<Point> points(Extent<3>{samples.counts}.count());
    for (Index i = 0; Point & point : points) point = samples.position(settings.space, i++);
    for (int c = 0; c < field_components; ++c)
      finite_values(given.components[c], points, settings.space.dimensions, given.origin, c < 3 ? "E" : "B", time);
  }
}

Survey::Survey(const Settings& settings, Index last_shift) : species(settings.species.size()) {
  const Space& space = settings.space;
  const int axis = std::max(settings.window.axis, 0);
  const CellBox domain = box_up_to(space.cells);
  Variables used = 0;
  for (const Species& one : settings.species) used |= one.density.uses() | uses(one.u) | uses(one.u_spread);
  const Samples samples(joined(domain, moved(domain, Cell::along(axis, last_shift))), used);
  const Extent<3> extent{samples.counts};
  const std::vector<Findings> parts =
      cpu::parallel_collect<Findings>(extent.count(), samples_at_once, [&](Range range, auto& found) {
        std::vector<Point> points;
        for (Index i = range.begin; i < range.end; ++i) points.push_back(samples.position(space, i));
        found.push_back(look_at(settings, points));
      });
  require_neutral(settings, parts);

  std::vector<double> below(samples.counts[axis] + 1);
  const double cells_each = samples.cells_each(0) * samples.cells_each(1) * samples.cells_each(2);
  for (Index i = 0; const Findings& part : parts) {
    plasma_frequency = std::max(plasma_frequency, std::sqrt(part.frequency_squared));
    for (std::size_t s = 0; s < species.size(); ++s) {
      species[s] = {std::max(species[s].peak_density, part.species[s].peak_density),
                    std::min(species[s].debye_length, part.species[s].debye_length)};
    }
    for (const double count : part.per_cell) below[extent.position(i++)[axis] + 1] += count * cells_each;
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  const auto before = [&](double layers) {
    const Index whole = std::clamp<Index>(static_cast<Index>(layers), 0, samples.counts[axis] - 1);
    return std::lerp(below[whole], below[whole + 1], std::min(layers - static_cast<double>(whole), 1.0));
  };
  const auto in_window = [&](double from) {
    return before(from + static_cast<double>(space.cells[axis]) / samples.cells_each(axis)) - before(from);
  };
  first_particles = most_particles =
      in_window(static_cast<double>(-samples.box[axis].begin) / samples.cells_each(axis));
  for (Index from = 0; from < samples.counts[axis]; ++from)
    most_particles = std::max(most_particles, in_window(static_cast<double>(from)));

  for (auto found = species.begin(); const Species& one : settings.species) {
    first_particles += static_cast<double>(one.at.size() + one.listed.size());
    most_particles += static_cast<double>(one.at.size() + one.listed.size());
    if (!one.listed.empty()) plasma_frequency = std::hypot(plasma_frequency, look_at_list(settings, one, *found));
    ++found;
  }
}

}  // namespace meanfree::plasma
