#include "meanfree/fluid/gpu/cell_links.hpp"

namespace meanfree::fluid::gpu {
namespace {

Index stride_of(const FaceFormula& formula) { return formula.varies() ? std::ssize(formula.points) : 0; }

/// Something at a cell of a run.
template <class T>
struct AtCell {
  Index x;
  int q;
  T what;
};

/// Hands out such things by rising x and q.
template <class T>
class Queue {
 public:
  explicit Queue(std::vector<AtCell<T>> items) : items_(std::move(items)) {
    std::ranges::stable_sort(items_, {}, [](const AtCell<T>& item) { return std::pair(item.x, item.q); });
  }

  static constexpr Index none = std::numeric_limits<Index>::max();
  Index next_x() const { return taken_ < items_.size() ? items_[taken_].x : none; }

  std::span<const AtCell<T>> take(Index x) {
    const std::size_t first = taken_;
    while (next_x() == x) ++taken_;
    return std::span(items_).subspan(first, taken_ - first);
  }

  /// Appends those of cell x to a table, and returns a bit for each q among them.
  Index move(Index x, std::vector<T>& table) {
    Index bits = 0;
    for (const AtCell<T>& item : take(x)) {
      bits |= Index{1} << item.q;
      table.push_back(item.what);
    }
    return bits;
  }

 private:
  std::vector<AtCell<T>> items_;
  std::size_t taken_ = 0;
};

}  // namespace

CellLinks::CellLinks(const Problem& problem, const Segments& segments)
    : by_segment(segments.count()),
      contacts(problem.map.bodies().size()),
      closed_cells(problem.drainage.compartments().count()),
      body_origins(contacts.size()) {
  const auto add_values = [&](const FaceFormula& formula) {
    value_starts.push_back(value_starts.back() + std::ssize(formula.points) * (formula.varies() ? round_steps : 1));
  };
  for (const FaceFormula& formula : problem.faces.push_formulas) add_values(formula);
  for (const FaceLinks::Outlet& outlet : problem.faces.outlets) add_values(outlet.excess);

  weights.reserve(problem.walls.links.size());
  for (Index run = 0; run < problem.layout.runs().size(); ++run) {
    add_walls(problem, segments, run);
    add_faces(problem, segments, run);
  }

  for (std::size_t body = 0; body < contacts.size(); ++body) {
    for (int a = 0; a < 3 && !contacts[body].empty(); ++a) {
      const auto position = [a](const contact::Record& record) { return record[contact::x + a]; };
      const auto [lowest, highest] = std::ranges::minmax(contacts[body], {}, position);
      body_origins[body][a] = (Index{position(lowest)} + position(highest)) / 2;
      for (contact::Record& record : contacts[body]) record[contact::x + a] -= body_origins[body][a];
    }
  }
}

void CellLinks::mark(const Segments& segments, Index run, Index x, int lanes, Index records) {
  linked::Record& record = by_segment[segments.number(run, x)];
  if (record[lanes] == 0) record[lanes + 1] = records;
  record[lanes] |= 1U << (x % segments.width());
}

void CellLinks::add_walls(const Problem& problem, const Segments& segments, Index run) {
  const Run& where = problem.layout.run(run);
  std::vector<AtCell<std::pair<Interpolation, const WallLinks::Patch*>>> all;
  for (const WallLinks::Patch& patch : problem.walls.patches[run]) {
    for (const WallLinks::Link& link : std::span(problem.walls.links).subspan(patch.links.begin, patch.links.size())) {
      all.push_back({where.x + link.x, link.q, {link.weights, &patch}});
    }
  }
  Queue queue(std::move(all));
  for (Index x = queue.next_x(); x != queue.none; x = queue.next_x()) {
    const auto links = queue.take(x);
    const auto number = static_cast<std::int32_t>(wall_cells.size());
    const int compartment = links[0].what.second->compartment;
    const Vec<std::int32_t> cell(problem.settings.grid.cell_at(x, where.row));
    mark(segments, run, x, linked::wall_lanes, number);
    wall_cells.push_back({std::ssize(weights), Index{compartment} << wall_cell::compartment_shift});
    if (!problem.drainage.drains(compartment)) closed_cells[compartment].push_back(number);
    for (const auto& link : links) {
      const auto [interpolation, patch] = link.what;
      wall_cells.back()[wall_cell::links] |= Index{1} << link.q;
      weights.push_back({interpolation.back, interpolation.behind});
      std::vector<contact::Record>& own = contacts[patch->material - 1];
      if (own.empty() || own.back()[contact::wall_cell] != number)
        own.push_back({number, 0, cell[0], cell[1], cell[2]});
      own.back()[contact::links] |= 1 << link.q;
    }
  }
}

void CellLinks::add_faces(const Problem& problem, const Segments& segments, Index run) {
  const FaceLinks& faces = problem.faces;
  const Index first_x = problem.layout.run(run).x;
  std::array<std::vector<AtCell<push::Record>>, 2> all_pushes;
  for (const FaceLinks::Push& push : faces.pushes[run]) {
    const FaceLinks::PushFormula& formula = faces.push_formulas[push.formula];
    for (int i = 0; i < push.count; ++i) {
      const push::Record record{value_starts[push.formula] + push.first + i, stride_of(formula),
                                formula.crosses_face ? 1 : 0};
      all_pushes[push.q == 0 ? 0 : 1].push_back({first_x + push.x + i, push.q, record});
    }
  }
  std::vector<AtCell<Index>> all_links;
  for (const FaceLinks::OutletLink& link : faces.outlet_links[run]) {
    all_links.push_back({first_x + link.x, link.q, 2 * link.source * problem.model.velocities + link.source_q});
  }
  std::vector<AtCell<outlet_cell::Record>> all_cells;
  for (const FaceLinks::OutletCell& cell : faces.outlet_cells[run]) {
    const FaceLinks::Outlet& outlet = faces.outlets[cell.outlet];
    const Index value = value_starts[faces.push_formulas.size() + cell.outlet] + cell.number - outlet.cells.begin;
    all_cells.push_back({first_x + cell.x, 0, {value, stride_of(outlet.excess), cell.outlet, cell.number}});
  }

  Queue resting(std::move(all_pushes[0]));
  Queue moving(std::move(all_pushes[1]));
  Queue links(std::move(all_links));
  Queue cells(std::move(all_cells));
  const auto next_x = [&] { return std::min({resting.next_x(), moving.next_x(), links.next_x(), cells.next_x()}); };
  for (Index x = next_x(); x != cells.none; x = next_x()) {
    mark(segments, run, x, linked::face_lanes, std::ssize(face_cells));
    face_cell::Record& record = face_cells.emplace_back();
    record[face_cell::first_resting] = std::ssize(pushes);
    resting.move(x, pushes);
    record[face_cell::first_push] = std::ssize(pushes);
    record[face_cell::pushes] = moving.move(x, pushes);
    record[face_cell::first_outlet_link] = std::ssize(outlet_links);
    record[face_cell::outlet_links] = links.move(x, outlet_links);
    record[face_cell::first_outlet_cell] = std::ssize(outlet_cells);
    cells.move(x, outlet_cells);
    record[face_cell::outlet_cell_end] = std::ssize(outlet_cells);
  }
}

}  // namespace meanfree::fluid::gpu
