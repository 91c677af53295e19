#include "meanfree/fluid/face_links.hpp"

#include "meanfree/fluid/body_drives.hpp"

namespace meanfree::fluid {
namespace {

struct Finder {
  const Settings& settings;
  const Model& model;
  const MaterialMap& map;
  const Drainage& drainage;
  const Layout& layout;
  const Grid& grid = map.grid();
  Streaming streaming{settings};

  /// Calls `visit(cell, run, x)` for the fluid cells at a face, in the order of their runs.
  template <class Visit>
  void for_each_fluid_cell(int face, const Visit& visit) const {
    const CellBox layer = grid.layer_at(face);
    for (Index row = 0; row < grid.rows(); ++row) {
      Cell cell = grid.cell_at(layer[0].begin, row);
      if (!contains(layer, cell) || !layout.has_runs(row)) continue;
      for (; cell[0] < layer[0].end; ++cell[0]) {
        if (map.material(cell) != 0) continue;
        const Index run = layout.run_at(row, cell[0]);
        visit(cell, run, static_cast<std::int32_t>(cell[0] - layout.run(run).x));
      }
    }
  }

  bool owns(const Cell& cell) const { return contains(map.partition().own_cells(), cell); }

  /// A sliding face pushes mass in along one link of a cell and out along another. If a body stops one of them,
  /// its part goes to the population at rest instead: those are the pushes that are `stopped`.
  void add_pushes(int face, int q, bool stopped, std::vector<FaceLinks::PushFormula>& formulas,
                  std::vector<FaceLinks::Push>& pushes) const {
    const Face& given = settings.faces[face];
    FaceLinks::PushFormula formula;
    const double factor = moving_face_push(model.velocities, q) / model.velocity_unit;
    for (int a = 0; a < 3; ++a) {
      const Formula& component = given.velocity.formula[a];
      if (velocity(q, a) == 0 || component.is_zero() || (stopped && a == axis_of(face))) continue;
      formula.terms.push_back({component, velocity(q, a) * factor});
      formula.crosses_face = formula.crosses_face || a == axis_of(face);
    }
    if (formula.terms.empty()) return;

    const auto number = static_cast<std::int32_t>(formulas.size());
    for_each_fluid_cell(face, [&](const Cell& cell, Index run, std::int32_t x) {
      if (streaming.land(cell, q).face != face || !drainage.is_driven_by(given, cell)) return;
      if (find_wall(map, streaming, cell, q).has_value() != stopped) return;
      const bool continues =
          !formula.points.empty() && pushes.back().run == run && pushes.back().x + pushes.back().count == x;
      if (!continues) pushes.push_back({run, x, 0, stopped ? 0 : q, number, std::ssize(formula.points)});
      ++pushes.back().count;
      formula.is_own.push_back(owns(cell) ? 1 : 0);
      formula.points.push_back(crossing_point(cell, stopped ? velocity_along(outward_of(face)) : q));
    });
    if (!formula.points.empty()) formulas.push_back(std::move(formula));
  }

  /// Where a link meets the face. On the domain's edges it stays a hair inside, where formulas like
  /// sqrt(y * (H - y)) are defined whatever the rounding.
  Point crossing_point(const Cell& cell, int q) const {
    Point index = Point(cell) + 0.5 * Point(link_offset(q));
    for (int a = 0; a < grid.dimensions; ++a) {
      index[a] = std::clamp(index[a], -0.5 + 1e-9, static_cast<double>(grid.cells[a]) - 0.5 - 1e-9);
    }
    return grid.position(index);
  }

  FaceLinks::Outlet add_outlet(int face, std::int32_t outlet, std::vector<FaceLinks::OutletCell>& cells,
                               std::vector<FaceLinks::OutletLink>& links) const {
    const Cell outward = outward_of(face);
    FaceFormula excess{{{settings.faces[face].pressure.formula, 1 / model.pressure_unit}}, model.excess_for(0)};
    Cell sizes = grid.held();
    sizes[axis_of(face)] = 1;
    const auto place = [&](const Cell& cell) {
      Cell on_face = grid.local(cell);
      on_face[axis_of(face)] = 0;
      return place_in(box_up_to(sizes), on_face);
    };
    const Index first = std::ssize(cells);
    // What comes from past the live rows does not matter.
    std::vector<Index> numbers(volume(box_up_to(sizes)), first);
    for_each_fluid_cell(face, [&](const Cell& cell, Index run, std::int32_t x) {
      numbers[place(cell)] = std::ssize(cells);
      cells.push_back({run, x, outlet, std::ssize(cells)});
      excess.is_own.push_back(owns(cell) ? 1 : 0);
      excess.points.push_back(crossing_point(cell, velocity_along(outward)));
    });

    for_each_fluid_cell(face, [&](const Cell& cell, Index run, std::int32_t x) {
      for (int q = 1; q < model.velocities; ++q) {
        if (streaming.land(cell, q).face != face || find_wall(map, streaming, cell, q)) continue;
        // The link leads to the cell beyond a neighbour along the face. If the way there is shut, its own serves.
        const int sideways = velocity_along(link_offset(q) - outward);
        Landing source = streaming.land(cell, sideways);
        if (source.face >= 0 || find_wall(map, streaming, cell, sideways)) source = {cell, sideways};
        links.push_back({run, x, q, velocity_along(-(link_offset(source.q) + outward)), numbers[place(source.cell)]});
      }
    });
    const Index total = map.partition().ranks().sum<Index>(std::ranges::count(excess.is_own, 1));
    return {face, {first, std::ssize(cells)}, total, static_cast<double>(total), std::move(excess)};
  }
};

template <class T>
RowLists<T> by_run(const Layout& layout, std::vector<T> items) {
  std::ranges::stable_sort(items, {}, &T::run);
  return {layout.runs().size(), std::move(items), [](const T& item) { return item.run; }};
}

}  // namespace

FaceLinks::FaceLinks(const Settings& settings, const Model& model, const MaterialMap& map, const Drainage& drainage,
                     const Layout& layout, const WallLinks& walls) {
  const Finder finder{settings, model, map, drainage, layout};
  std::vector<Push> all_pushes;
  std::vector<OutletCell> all_cells;
  std::vector<OutletLink> all_links;
  for (int face = 0; face < std::ssize(settings.faces); ++face) {
    for (int q = 1; settings.faces[face].moves() && q < model.velocities; ++q) {
      if (velocity(q, axis_of(face)) != outward_sign(face)) continue;
      for (const bool stopped : {false, true}) finder.add_pushes(face, q, stopped, push_formulas, all_pushes);
    }
    if (settings.faces[face].kind != FaceKind::outlet) continue;
    Outlet outlet = finder.add_outlet(face, static_cast<std::int32_t>(outlets.size()), all_cells, all_links);
    if (outlet.total_cells > 0) outlets.push_back(std::move(outlet));
  }
  drives = by_run(layout, find_drives(settings, model, map, drainage, layout, walls, *this, all_cells));
  pushes = by_run(layout, std::move(all_pushes));
  outlet_cells = by_run(layout, std::move(all_cells));
  outlet_links = by_run(layout, std::move(all_links));

  std::vector<State> all_states;
  for (const Push& push : pushes.all()) {
    if (push_formulas[push.formula].crosses_face)
      all_states.push_back({layout.run(push.run).row, push.formula, push.count, push.first});
  }
  for (const Drive& drive : drives.all()) {
    if (drive.formula != Drive::outlet && push_formulas[drive.formula].crosses_face)
      all_states.push_back({layout.run(drive.run).row, drive.formula, 1, drive.source});
  }
  for (const OutletCell& cell : outlet_cells.all())
    all_states.push_back({layout.run(cell.run).row, State::outlet, model.velocities, cell.number});
  std::ranges::sort(all_states, {}, [](const State& state) { return std::tie(state.row, state.formula, state.first); });
  states = {map.grid().rows(), std::move(all_states)};
}

}  // namespace meanfree::fluid
