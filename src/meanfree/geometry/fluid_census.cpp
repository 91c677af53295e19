#include "meanfree/geometry/fluid_census.hpp"

namespace meanfree {

Grid coarsened(Grid grid, double most_cells) {
  const Box box = grid.box();
  const Point fine(grid.cells);
  const double spacing = grid.spacing;
  for (double factor = 1.05; static_cast<double>(grid.count()) > most_cells; factor *= 1.05) {
    // The longest side stays whole.
    const double longest = std::ranges::max(fine);
    const double ratio = longest / std::max(std::round(longest / factor), 1.0);
    grid.spacing = spacing * ratio;
    grid.cells = Cell::from([&](int a) { return std::max<Index>(std::llround(fine[a] / ratio), 1); });
    grid.lower = box.center() - 0.5 * grid.spacing * Point(grid.cells);
  }
  return grid;
}

FluidCensus::FluidCensus(const Grid& grid, const std::vector<Body>& bodies) : cells_(grid.cells) {
  const Grid coarse = coarsened(grid, bodies.empty() ? 1 : 1e6);
  coarse_ = coarse.cells;
  std::vector<bool> is_solid(coarse.count());
  for (const Body& body : bodies) {
    for (const Span& span : body.shape->solid(coarse)) {
      std::fill_n(is_solid.begin() + span.row * coarse_[0] + span.x.begin, span.x.size(), true);
    }
  }
  const Index width = coarse_[1] + 1;
  below_.resize(width * (coarse_[2] + 1));
  for_each_row(coarse.all(), [&](const Cell& cell) {
    const auto first = is_solid.begin() + coarse.number_of(cell);
    auto end = first + coarse_[0];
    while (end != first && *(end - 1)) --end;
    const Vec<double, 2> count(Vec<Index, 2>(std::count(first, end, false), end - std::find(first, end, false)));
    const Index corner = cell[1] + width * cell[2];
    below_[corner + width + 1] =
        count / static_cast<double>(coarse.count()) + below_[corner + 1] + below_[corner + width] - below_[corner];
  });
}

Vec<double, 2> FluidCensus::below(Index y, Index z) const {
  const auto locate = [&](Index i, int axis) {
    const double position = static_cast<double>(i * coarse_[axis]) / static_cast<double>(cells_[axis]);
    const Index cell = std::min(static_cast<Index>(position), coarse_[axis] - 1);
    return std::pair(cell, position - static_cast<double>(cell));
  };
  const auto [j, across] = locate(y, 1);
  const auto [k, up] = locate(z, 2);
  const auto* lower = &below_[j + (coarse_[1] + 1) * k];
  const auto* upper = lower + coarse_[1] + 1;
  return (1 - up) * ((1 - across) * lower[0] + across * lower[1]) + up * ((1 - across) * upper[0] + across * upper[1]);
}

FluidCensus::Count FluidCensus::cells_in(const CellBox& box) const {
  if (is_empty(box)) return {};
  const Vec<double, 2> share = below(box[1].end, box[2].end) - below(box[1].begin, box[2].end) -
                               below(box[1].end, box[2].begin) + below(box[1].begin, box[2].begin);
  const auto all = static_cast<double>(volume(box_up_to(cells_)));
  return {std::max(share[0], 0.0) * all, std::max(share[1], 0.0) * all};
}

}  // namespace meanfree
