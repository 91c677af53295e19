#include "meanfree/fluid/gpu/state.hpp"

#include "meanfree/fluid/gpu/tables.hpp"

namespace meanfree::fluid::gpu {
namespace {

Constants constants_of(const Problem& problem, const Tables& tables) {
  const Model& model = problem.model;
  Constants constants{model.velocities, model.collision,       model.terms, problem.settings.grid.cells,
                      tables.lane_bits, tables.plain_segments, {-1, -1, -1}};
  for (Index a = 0, stored = 0; a < 3; ++a) {
    if ((problem.settings.acceleration.formula[a].uses() & in_space()) == 0) continue;
    constants.force_starts[a] = stored++ * (std::ssize(tables.moved_to) << tables.lane_bits);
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
State<Stored>::State(Device& device, const Problem& problem, const Tables& tables)
    : constants(constants_of(problem, tables)),
      fluid(problem.model.relaxation.as<Real>()),
      populations(device, "populations", problem.layout.size()),
      segments(device, "segments", tables.segments.records),
      ports(device, "ports", tables.segments.ports),
      places(device, "places", tables.segments.places),
      accelerations(device, "accelerations", threads() * (3 - std::ranges::count(constants.force_starts, -1))),
      linked(device, "linked lanes", tables.links.by_segment),
      wall_cells(device, "wall cells", tables.links.wall_cells),
      wall_weights(device, "wall weights", tables.links.weights),
      wall_states(device, "wall states", wall_weights.size()),
      exchanged(device, "exchanged", wall_weights.size()),
      gains(device, "gains", wall_cells.size()),
      refills(device, "refills", std::ssize(tables.links.closed_cells)),
      contacts(device, "contacts", joined(tables.links.contacts)),
      closed_cells(device, "closed cells", joined(tables.links.closed_cells)),
      face_cells(device, "face cells", tables.links.face_cells),
      face_values(device, "face values", tables.links.value_starts.back()),
      pushes(device, "pushes", tables.links.pushes),
      earlier(device, "earlier", pushes.size()),
      outlet_links(device, "outlet links", tables.links.outlet_links),
      outlet_cells(device, "outlet cells", tables.links.outlet_cells),
      outlet_rules(device, "outlet rules", std::ssize(problem.faces.outlets)),
      cell_means(device, "cell means", outlet_cells.size()),
      beyond(device, "beyond", 2 * outlet_cells.size() * constants.velocities),
      survey(device, "survey", {threads()}),
      loads(device, "load", sizes_of(tables.links.contacts), round_steps),
      gain_sums(device, "gain", sizes_of(tables.links.closed_cells)),
      hash(device, "hash", {threads()}),
      pieces(device, "pieces", staged_cells(problem.settings.grid)),
      cumulants(device, "cumulants", pieces.size()),
      observed(device, "observed", pieces.size()) {
  // A cell also reads the ports of its links, before it replaces what they hold.
  populations.fill({});
  for (Buffer<Real>* buffer : {&gains, &refills, &earlier}) buffer->fill(0);
}

template struct State<Half>;
template struct State<float>;
template struct State<double>;

}  // namespace meanfree::fluid::gpu
