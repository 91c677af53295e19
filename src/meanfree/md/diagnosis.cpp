#include <fmt/format.h>

#include "meanfree/md/engine.hpp"

namespace meanfree::md {

std::string describe_runaway(const Atoms& atoms, Index id, Index step) {
  struct Neighbour {
    double distance = Box::infinity;
    Index id = 0;
    int type = 0;
  };
  const Problem& problem = atoms.problem;
  const SimulationBox& box = problem.system.box;
  const AtomRow own = problem.ranks.gather_to_all(atoms.rows({id}))[0];
  Neighbour nearest;
  for (const AtomRow& other : atoms.rows()) {
    Point way = box.own(other.position - own.position);
    for (int a = 0; a < 3; ++a) way[a] -= box.periodic[a] ? box.heights[a] * std::round(way[a] / box.heights[a]) : 0;
    if (const double distance = norm(box.cartesian(way)); other.id != id && distance < nearest.distance)
      nearest = {distance, other.id, other.type};
  }
  nearest = std::ranges::min(problem.ranks.gather_to_all(std::vector{nearest}), {}, &Neighbour::distance);

  const char* length = problem.units.length;
  const std::string moment = fmt::format("step {} ({})", step, problem.clock.label(step));
  const std::string place = format_point(own.position, box.dimensions);
  const Potential& potential = problem.potentials.between(own.type, nearest.type);
  if (nearest.distance < potential.least_distance) {
    return fmt::format(
        "atoms {} and {} are {:.4g} {} apart near {} at {}, and the table of {} starts at {:g}; extend it inwards, or "
        "shorten time.step",
        id, nearest.id, nearest.distance, length, place, moment, potential.origin, potential.least_distance);
  }
  if (step == 0 &&
      !(std::isfinite(norm(own.velocity)) && norm(own.velocity) * problem.clock.step > problem.longest_move())) {
    return fmt::format(
        "atoms {} and {} overlap at the start, {:.4g} {} apart near {}; move or remove one, check the potential's "
        "lengths, or shorten time.step",
        id, nearest.id, nearest.distance, length, place);
  }
  return fmt::format(
      "atom {} would move over {:.3g} {} in the step after {}, near {}{}; the step is too long, so shorten time.step "
      "from {:g}",
      id, problem.longest_move(), length, moment, place,
      std::isfinite(nearest.distance) ? fmt::format(" and {:.4g} {} from atom {}", nearest.distance, length, nearest.id)
                                      : "",
      problem.clock.step);
}

}  // namespace meanfree::md
