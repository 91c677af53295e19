#include "meanfree/fluid/gpu/cell_links.hpp"

namespace meanfree::fluid::gpu {
namespace {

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
    : contacts(problem.map.bodies().size()),
      closed_cells(problem.drainage.compartments().count()),
      body_origins(contacts.size()),
      link_numbers_(problem.walls.links.size()) {
  weights.reserve(problem.walls.links.size());
  for (Index run = 0; run < problem.layout.runs().size(); ++run) {
    auto wall_cell = static_cast<std::int32_t>(wall_cells.size());
    auto face_cell = static_cast<std::int32_t>(face_cells.size());
    const std::vector<Index> at_walls = add_walls(problem, run);
    const std::vector<Index> at_faces = add_faces(problem, run);
    std::vector<Index> at_either;
    std::ranges::set_union(at_walls, at_faces, std::back_inserter(at_either));
    for (const Index x : at_either) {
      cells.push_back({static_cast<std::int32_t>(segments.number(run, x)),
                       static_cast<std::int32_t>(x % segments.width()),
                       {std::ranges::binary_search(at_walls, x) ? wall_cell++ : -1,
                        std::ranges::binary_search(at_faces, x) ? face_cell++ : -1}});
    }
  }

  add_drives(problem);
  for (const auto [outlet, number] : outlet_cells)
    excesses.push_back({outlet, number - problem.faces.outlets[outlet].cells.begin});

  for (std::size_t body = 0; body < contacts.size(); ++body) {
    for (int a = 0; a < 3 && !contacts[body].empty(); ++a) {
      const auto position = [a](const contact::Record& record) { return record[contact::x + a]; };
      const auto [lowest, highest] = std::ranges::minmax(contacts[body], {}, position);
      body_origins[body][a] = (Index{position(lowest)} + position(highest)) / 2;
      for (contact::Record& record : contacts[body]) record[contact::x + a] -= body_origins[body][a];
    }
  }
}

std::vector<Index> CellLinks::add_walls(const Problem& problem, Index run) {
  const Run& where = problem.layout.run(run);
  std::vector<AtCell<std::pair<Index, const WallLinks::Patch*>>> all;
  for (const WallLinks::Patch& patch : problem.walls.patches[run]) {
    for (Index i = patch.links.begin; i < patch.links.end; ++i) {
      all.push_back({where.x + problem.walls.links[i].x, problem.walls.links[i].q, {i, &patch}});
    }
  }
  Queue queue(std::move(all));
  std::vector<Index> added;
  for (Index x = queue.next_x(); x != queue.none; x = queue.next_x()) {
    const auto links = queue.take(x);
    const auto number = static_cast<std::int32_t>(wall_cells.size());
    const int compartment = links[0].what.second->compartment;
    const Vec<std::int32_t> cell(problem.settings.grid.cell_at(x, where.row));
    added.push_back(x);
    wall_cells.push_back({std::ssize(weights), Index{compartment} << wall_cell::compartment_shift});
    const bool is_own = problem.partition().owns(where.row);
    if (is_own && problem.drainage.is_balanced(compartment)) closed_cells[compartment].push_back(number);
    for (const auto& link : links) {
      const auto [given, patch] = link.what;
      const Interpolation& interpolation = problem.walls.links[given].weights;
      link_numbers_[given] = std::ssize(weights);
      wall_cells.back()[wall_cell::links] |= Index{1} << link.q;
      weights.push_back({interpolation.back, interpolation.behind});
      if (!is_own) continue;
      std::vector<contact::Record>& own = contacts[patch->material - 1];
      if (own.empty() || own.back()[contact::wall_cell] != number)
        own.push_back({number, 0, cell[0], cell[1], cell[2]});
      own.back()[contact::links] |= 1 << link.q;
    }
  }
  return added;
}

void CellLinks::add_drives(const Problem& problem) {
  for (const auto& [run, link, formula, source_q, source] : problem.faces.drives.all()) {
    if (formula == FaceLinks::Drive::outlet) {
      drives.push_back({link_numbers_[link], drive::holds_pressure, 2 * source * problem.model.velocities + source_q});
      continue;
    }
    const bool crosses = problem.faces.push_formulas[formula].crosses_face;
    drives.push_back({link_numbers_[link], crosses ? drive::passes_flow : drive::slides, std::ssize(pushes)});
    pushes.push_back({formula, source});
  }
}

std::vector<Index> CellLinks::add_faces(const Problem& problem, Index run) {
  const FaceLinks& faces = problem.faces;
  const Index first_x = problem.layout.run(run).x;
  std::array<std::vector<AtCell<FacePoint>>, 2> all_pushes;
  std::vector<AtCell<bool>> all_crossings;
  for (const FaceLinks::Push& push : faces.pushes[run]) {
    const FaceLinks::PushFormula& formula = faces.push_formulas[push.formula];
    for (int i = 0; i < push.count; ++i) {
      all_pushes[push.q == 0 ? 0 : 1].push_back({first_x + push.x + i, push.q, {push.formula, push.first + i}});
      if (formula.crosses_face) all_crossings.push_back({first_x + push.x + i, push.q, true});
    }
  }
  std::vector<AtCell<Index>> all_links;
  for (const FaceLinks::OutletLink& link : faces.outlet_links[run]) {
    all_links.push_back({first_x + link.x, link.q, 2 * link.source * problem.model.velocities + link.source_q});
  }
  std::vector<AtCell<outlet_cell::Record>> all_cells;
  for (const FaceLinks::OutletCell& cell : faces.outlet_cells[run]) {
    all_cells.push_back({first_x + cell.x, 0, {cell.outlet, cell.number}});
  }

  Queue resting(std::move(all_pushes[0]));
  Queue moving(std::move(all_pushes[1]));
  Queue crossings(std::move(all_crossings));
  Queue links(std::move(all_links));
  Queue on_outlets(std::move(all_cells));
  std::vector<Index> added;
  const auto next_x = [&] {
    return std::min({resting.next_x(), moving.next_x(), links.next_x(), on_outlets.next_x()});
  };
  for (Index x = next_x(); x != links.none; x = next_x()) {
    added.push_back(x);
    face_cell::Record& record = face_cells.emplace_back();
    record[face_cell::first_resting] = std::ssize(pushes);
    resting.move(x, pushes);
    record[face_cell::first_push] = std::ssize(pushes);
    record[face_cell::pushes] = moving.move(x, pushes);
    for (const auto& crossing : crossings.take(x)) record[face_cell::crossing_pushes] |= Index{1} << crossing.q;
    record[face_cell::first_outlet_link] = std::ssize(outlet_links);
    record[face_cell::outlet_links] = links.move(x, outlet_links);
    record[face_cell::first_outlet_cell] = std::ssize(outlet_cells);
    on_outlets.move(x, outlet_cells);
    record[face_cell::outlet_cell_end] = std::ssize(outlet_cells);
  }
  return added;
}

}  // namespace meanfree::fluid::gpu
