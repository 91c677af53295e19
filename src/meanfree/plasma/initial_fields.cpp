#include "meanfree/plasma/initial_fields.hpp"

#include "meanfree/base/extent.hpp"
#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::plasma {

std::vector<double> initial_field(const Problem& problem, const Layout& layout, int component, const CellBox& box) {
  const GivenFields& given = problem.settings.initial;
  const Space& space = layout.space;
  const CellBox window = layout.window();
  const Extent<3> extent{sizes_of(box)};
  const auto place_of = [&](const std::array<Index, 3>& own) {
    return layout.position(Point::from([&](int a) {
      const Index cell = box[a].begin + own[a];
      const double nodes =
          static_cast<double>(space.periodic[a] ? modulo(cell, space.cells[a]) : cell) + layout.stagger(component)[a];
      // What lies ahead of a window will be inside it.
      const double speed = a == layout.window_axis ? problem.settings.window.speed : 0;
      const double above_lower = speed < 0 ? nodes : std::max(nodes, static_cast<double>(window[a].begin));
      return speed > 0 ? above_lower : std::min(above_lower, static_cast<double>(window[a].end));
    }));
  };
  std::vector<double> values(extent.count());
  cpu::parallel_ranges(extent.count(), 1 << 12, [&](Range range) {
    std::vector<Point> points;
    for (Index i = range.begin; i < range.end; ++i) points.push_back(place_of(extent.position(i)));
    const std::vector<double> found =
        finite_values(given.components[component], points, space.dimensions, given.origin, component < 3 ? "E" : "B");
    const double unit = problem.units.of_field(component);
    std::ranges::transform(found, &values[range.begin], [&](double value) { return value / unit; });
  });
  return values;
}

std::vector<double> initial_divergence(const Problem& problem, const Layout& layout, const CellBox& box) {
  const CellBox wider = grown(box, Cell::all(1));
  std::array<std::vector<double>, 3> e;
  for (int a = 0; a < 3; ++a) e[a] = initial_field(problem, layout, a, wider);
  const Differences<double> narrow = differences<double>(problem.units.courant, false);
  std::vector<double> values;
  for_each_cell(box, [&](const Cell& cell) {
    values.push_back(
        divergence(narrow, [&](int a, const Cell& offset) { return e[a][place_in(wider, cell + offset)]; }));
  });
  return values;
}

}  // namespace meanfree::plasma
