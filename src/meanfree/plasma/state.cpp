#include "meanfree/plasma/state.hpp"

#include "meanfree/plasma/loader.hpp"

namespace meanfree::plasma {
namespace {

Layout layout_at(const Problem& problem, Index step) {
  Layout layout = problem.layout;
  layout.shift = problem.shift_at(step);
  return layout;
}

/// In the time that a cell's fields take. `count(bin)` gives the particles.
template <class Count>
std::vector<double> work_by_slot(const Problem& problem, const Tiling& tiling, const Count& count) {
  const Index kinds = std::ssize(problem.settings.species);
  std::vector<double> work;
  for (Index slot = 0; slot < tiling.slots(); ++slot) {
    Index particles = 0;
    for (Index kind = 0; kind < kinds; ++kind) particles += count(slot * kinds + kind);
    const Index cells = volume(tiling.cells_of(tiling.tile_in(slot)));
    work.push_back(static_cast<double>((particles > 0 ? 2 : 1) * cells + problem.settings.order * particles));
  }
  return work;
}

/// For the plasma that the window would start with, so that no rank is overfull at first.
Decomposition first_cuts(const Problem& problem, const Layout& layout, const Cell& tile, Device& device) {
  const auto tiles_in = [](const CellBox& box) { return static_cast<double>(volume(box)); };
  Domain domain(device, problem.ranks, layout.store,
                Tiling(layout.store, tile).decompose(problem.ranks.count(), Decomposition::weigh_boxes(tiles_in)));
  if (problem.ranks.count() > 1) {
    const Tiling tiling(domain, tile);
    const std::vector<Index> counts = estimate_counts(problem, layout, tiling);
    tiling.balance(domain, work_by_slot(problem, tiling, [&](Index bin) { return counts[bin]; }));
  }
  return domain.decomposition();
}

}  // namespace

template <class Real>
State<Real>::State(const Problem& problem, Device& device, Index step)
    : problem(problem),
      step(step),
      layout(layout_at(problem, step)),
      tile(problem.tile(device.info().kind)),
      domain(device, problem.ranks, layout.store, first_cuts(problem, layout, tile, device)),
      fields(domain, problem, layout) {
  if (!problem.settings.species.empty()) particles.emplace(domain, tile, problem, layout, fields);
}

template <class Real>
void State<Real>::balance() {
  if (!particles || problem.ranks.count() == 1) return;
  const Tiling tiling(domain, tile);
  const auto count = [&segments = particles->store.pool.segments](Index bin) { return segments[bin].count; };
  if (tiling.balance(domain, work_by_slot(problem, tiling, count))) fields.refresh();
}

template struct State<float>;
template struct State<double>;

}  // namespace meanfree::plasma
