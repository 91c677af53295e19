#include "meanfree/fluid/gpu/state.hpp"

#include "meanfree/fluid/gpu/tables.hpp"

namespace meanfree::fluid::gpu {
namespace {

Constants constants_of(const Problem& problem, const Tables& tables, double gain_scale) {
  const Model& model = problem.model;
  Constants constants{model.velocities, model.collision,  model.terms,  problem.settings.grid.cells,
                      tables.lane_bits, tables.last_lane, {-1, -1, -1}, gain_scale};
  for (Index a = 0, stored = 0; a < 3; ++a) {
    if ((problem.settings.acceleration.formula[a].uses() & in_space()) == 0) continue;
    constants.force_starts[a] = stored++ * (problem.layout.size() / model.velocities);
  }
  return constants;
}

template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& lists) {
  std::vector<T> all;
  for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

template <class T>
std::vector<Index> sizes_of(const std::vector<std::vector<T>>& lists) {
  std::vector<Index> sizes;
  for (const std::vector<T>& list : lists) sizes.push_back(std::ssize(list));
  return sizes;
}

}  // namespace

template <class Stored>
State<Stored>::State(Device& device, const Problem& problem, const Tables& tables, double gain_scale)
    : constants(constants_of(problem, tables, gain_scale)),
      fluid(problem.model.relaxation.as<Real>()),
      populations(device, "populations", problem.layout.size()),
      segments(device, "segments", tables.segments.records),
      ports(device, "ports", tables.segments.ports),
      places(device, "places", tables.segments.places),
      accelerations(
          device, "accelerations",
          problem.layout.size() / constants.velocities * (3 - std::ranges::count(constants.force_starts, -1))),
      tasks(device, "tasks", tables.tasks),
      listed_cells(device, "listed cells", tables.listed_cells),
      listed_links(device, "listed links", tables.listed_links),
      wall_cells(device, "wall cells", tables.links.wall_cells),
      wall_weights(device, "wall weights", tables.links.weights),
      wall_states(device, "wall states", wall_weights.size()),
      exchanged(device, "exchanged", wall_weights.size()),
      gains(device, "gains", wall_cells.size()),
      refills(device, "refills", std::ssize(tables.links.closed_cells)),
      contacts(device, "contacts", joined(tables.links.contacts)),
      closed_cells(device, "closed cells", joined(tables.links.closed_cells)),
      face_cells(device, "face cells", tables.links.face_cells),
      pushes(device, "pushes", std::ssize(tables.links.pushes) * tabulated_steps(problem.faces.push_formulas)),
      earlier(device, "earlier", std::ssize(tables.links.pushes)),
      outlet_links(device, "outlet links", tables.links.outlet_links),
      outlet_cells(device, "outlet cells", tables.links.outlet_cells),
      excesses(device, "excesses",
               outlet_cells.size() * tabulated_steps(problem.faces.outlets, &FaceLinks::Outlet::excess)),
      outlet_rules(device, "outlet rules", std::ssize(problem.faces.outlets)),
      cell_means(device, "cell means", outlet_cells.size()),
      drives(device, "drives", tables.links.drives),
      beyond(device, "beyond", 2 * outlet_cells.size() * constants.velocities),
      survey(device, "survey", {segments.size() << constants.lane_bits}),
      loads(device, "load", sizes_of(tables.links.contacts), round_steps),
      gain_sums(device, "gain", sizes_of(tables.links.closed_cells)),
      hash(device, "hash", {segments.size() << constants.lane_bits}),
      pieces(device, "pieces", staged_cells(problem.settings.grid)),
      cumulants(device, "cumulants", pieces.size()),
      observed(device, "observed", pieces.size()),
      staged(device, "staged populations", pieces.size() * constants.velocities) {
  // A cell also reads the ports of its links, before it replaces what they hold.
  populations.fill({});
  gains.fill(0);
  beyond.fill({});
  for (Buffer<Real>* buffer : {&refills, &earlier}) buffer->fill(0);
}

template struct State<Half>;
template struct State<float>;
template struct State<double>;

}  // namespace meanfree::fluid::gpu
