#include "meanfree/geometry/mesh_shape.hpp"

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/geometry/crossings.hpp"
#include "meanfree/grid/row_lists.hpp"

namespace meanfree {
namespace {

void sort_by_link(std::vector<Crossing>& crossings) {
  std::ranges::sort(crossings, {}, [](const Crossing& c) {
    return std::tuple(c.cell[2], c.cell[1], c.cell[0], c.fraction, c.entering);
  });
}

RowLists<Crossing> crossings_by_row(std::span<const Triangle> triangles, const Grid& grid) {
  std::vector<Crossing> crossings = find_crossings(triangles, grid, {1, 0, 0});
  const auto row_of = [&](const Crossing& c) { return grid.row_of(c.cell); };
  sort_by_link(crossings);
  if (grid.first != Cell{}) std::ranges::stable_sort(crossings, {}, row_of);
  return {grid.rows(), std::move(crossings), row_of};
}

/// In and out at one place, through faces that meet at an angle: the link only touches an edge. Whether it does
/// is a matter of rounding, and would give a symmetric body a lift.
bool only_grazes(std::span<const Crossing> on_link) {
  return on_link.size() == 2 && on_link[0].entering != on_link[1].entering &&
         on_link[1].fraction - on_link[0].fraction < 1e-3F && dot(on_link[0].normal, on_link[1].normal) > -0.95F;
}

void add_cuts(std::span<const Triangle> triangles, const Grid& grid, const Cell& offset, std::vector<Cut>& cuts) {
  std::vector<Crossing> crossings = find_crossings(triangles, grid, offset);
  std::erase_if(crossings,
                [&](const Crossing& c) { return !grid.contains(c.cell) && !grid.contains(c.cell + offset); });
  sort_by_link(crossings);
  const auto add = [&](const Cell& cell, const Cell& way, float fraction) {
    if (!grid.contains(cell) || !grid.holds_row(cell)) return;
    cuts.push_back({grid.row_of(cell), static_cast<std::int32_t>(cell[0]), fraction, direction_of(way)});
  };
  for (auto begin = crossings.begin(); begin != crossings.end();) {
    const auto end = std::find_if(begin, crossings.end(), [&](const Crossing& c) { return c.cell != begin->cell; });
    if (!only_grazes({begin, end})) {
      add(begin->cell, offset, begin->fraction);
      add(begin->cell + offset, -offset, 1 - (end - 1)->fraction);
    }
    begin = end;
  }
}

}  // namespace

MeshShape::MeshShape(const MeshParts& parts, bool invert)
    : closed_count_(parts.closed.size()), leaky_count_(parts.leaky.size()), leaky_(parts.leaky), invert_(invert) {
  for (const auto* part : {&parts.closed, &parts.leaky, &parts.sheets}) {
    triangles_.insert(triangles_.end(), part->begin(), part->end());
  }
  for (const Triangle& triangle : triangles_) {
    for (const Point& corner : triangle) bounds_.include(corner);
  }
}

Footprint MeshShape::footprint(const Grid& grid) const {
  Footprint footprint{solid(grid), {}};
  for (int direction = 0; direction < direction_count; ++direction) {
    const Cell offset = offset_of(direction);
    if (is_link(direction, grid.dimensions) && offset > -offset) add_cuts(triangles_, grid, offset, footprint.cuts);
  }
  return footprint;
}

std::vector<Span> MeshShape::solid(const Grid& grid) const {
  const RowLists<Crossing> closed = crossings_by_row(std::span(triangles_).first(closed_count_), grid);
  const RowLists<Crossing> leaky = crossings_by_row(std::span(triangles_).subspan(closed_count_, leaky_count_), grid);
  const CellBox near_leaky = grid.cells_in(leaky_.bounds());
  const Range whole_row{0, grid.cells[0]};

  return cpu::parallel_collect<Span>(grid.rows(), 64, [&](Range rows, std::vector<Span>& spans) {
    std::vector<char> inside(grid.cells[0]);
    for (Index row = rows.begin; row < rows.end; ++row) {
      std::ranges::fill(inside, 0);
      int winding = 0;
      Index begin = 0;
      for (const Crossing& crossing : closed[row]) {
        const Range x = Range{begin, crossing.cell[0] + 1}.clipped(whole_row);
        if (winding != 0 && !x.empty()) std::fill_n(inside.begin() + x.begin, x.size(), 1);
        winding += crossing.entering;
        begin = crossing.cell[0] + 1;
      }

      const Cell first = grid.cell_at(0, row);
      if (near_leaky[1].contains(first[1]) && near_leaky[2].contains(first[2])) {
        begin = 0;
        for (const Crossing& crossing : leaky[row]) {
          mark_leaky_inside(grid, row, Range{begin, crossing.cell[0] + 1}.clipped(near_leaky[0]), inside);
          begin = crossing.cell[0] + 1;
        }
        mark_leaky_inside(grid, row, Range{begin, whole_row.end}.clipped(near_leaky[0]), inside);
      }

      for (Index x = 0; x < whole_row.end; ++x) {
        if ((inside[x] != 0) != invert_) append_span(spans, row, {x, x + 1});
      }
    }
  });
}

/// No triangle lies between the cells `x`, so the winding number is smooth there, and few cells need to be asked.
void MeshShape::mark_leaky_inside(const Grid& grid, Index row, Range x, std::vector<char>& inside) const {
  if (x.empty()) return;
  const auto winding = [&](Index i) {
    return std::abs(leaky_.winding_number(position_tested(grid, grid.cell_at(i, row))));
  };
  const auto mark = [&](const auto& self, Index first, double at_first, Index last, double at_last) -> void {
    const bool clearly_in = std::min(at_first, at_last) > 0.85;
    const bool clearly_out = std::max(at_first, at_last) < 0.1;
    if (last - first <= 1 || (last - first <= 32 && (clearly_in || clearly_out))) {
      for (Index i = first; i <= last; ++i) {
        if ((i == last ? at_last : at_first) > threshold()) inside[i] = 1;
      }
      return;
    }
    const Index middle = (first + last) / 2;
    const double at_middle = winding(middle);
    self(self, first, at_first, middle, at_middle);
    self(self, middle, at_middle, last, at_last);
  };
  mark(mark, x.begin, winding(x.begin), x.end - 1, winding(x.end - 1));
}

std::vector<bool> MeshShape::contains(std::span<const Point> points) const {
  std::call_once(closed_built_, [&] {
    closed_ = std::make_unique<TriangleTree>(std::vector(triangles_.begin(), triangles_.begin() + closed_count_));
  });
  std::vector<bool> inside;
  for (const Point& point : points) {
    const bool is_within = bounds_.overlaps({point, point}) && (std::abs(closed_->winding_number(point)) > 0.5 ||
                                                                std::abs(leaky_.winding_number(point)) > threshold());
    inside.push_back(is_within != invert_);
  }
  return inside;
}

std::vector<std::optional<Hit>> MeshShape::hits(std::span<const Point> from, std::span<const Point> to) const {
  std::call_once(tree_built_, [&] { tree_ = std::make_unique<TriangleTree>(triangles_); });
  std::vector<std::optional<Hit>> found;
  for (std::size_t i = 0; i < from.size(); ++i) found.push_back(tree_->first_hit(from[i], to[i]));
  return found;
}

}  // namespace meanfree
