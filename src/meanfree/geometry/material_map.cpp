#include "meanfree/geometry/material_map.hpp"

#include <fmt/format.h>

#include <numeric>

#include "meanfree/base/error.hpp"
#include "meanfree/base/text.hpp"

namespace meanfree {
namespace {

[[noreturn]] void refuse(const Body& body, const Grid& grid, std::string_view problem, std::string_view mend) {
  const auto describe = [&](const Box& box) {
    return fmt::format("{} to {}", format_point(box.lower, grid.dimensions), format_point(box.upper, grid.dimensions));
  };
  const Box bounds = body.shape->bounds();
  const bool has_bounds = std::ranges::any_of(bounds.lower, [](double v) { return std::isfinite(v); });
  const bool off_plane = grid.dimensions == 2 && (bounds.lower[2] > 0 || bounds.upper[2] < 0);
  throw InputError(fmt::format("{}: body '{}' {}. {}The domain spans {}, in cells of {:.4g} m. {}", body.place,
                               body.name, problem, has_bounds ? fmt::format("It spans {}. ", describe(bounds)) : "",
                               describe(grid.box()), grid.spacing,
                               off_plane ? "A 2D case takes its section at z = 0: translate it along z." : mend));
}

}  // namespace

std::vector<bool> in_any(const std::vector<Body>& bodies, std::span<const Point> points) {
  std::vector<bool> inside(points.size());
  for (const Body& body : bodies) {
    const std::vector<bool> own = body.shape->contains(points);
    std::transform(own.begin(), own.end(), inside.begin(), inside.begin(), std::logical_or<>());
  }
  return inside;
}

MaterialMap::MaterialMap(Partition partition, std::vector<Body> bodies, bool refuses)
    : partition_(std::move(partition)),
      bodies_(std::move(bodies)),
      cells_of_(bodies_.size()),
      surfaces_(bodies_.size()) {
  const Grid& grid = partition_.grid();
  std::vector<Span> spans;
  std::vector<Cut> cuts;
  for (int material = 1; const Body& body : bodies_) {
    Footprint footprint;
    try {
      footprint = body.shape->footprint(grid);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: body '{}': {}", body.place, body.name, error.what()));
    }
    Index covered = 0;
    for (Span& span : footprint.solid) {
      span.material = material;
      covered += partition_.owns(span.row) ? span.x.size() : 0;
    }
    for (Cut& cut : footprint.cuts) cut.material = material;
    // A container may coincide with the domain, and then has cuts only on links that leave it.
    const bool cuts_inside = std::ranges::any_of(footprint.cuts, [&](const Cut& cut) {
      return cut.fraction < 0.501F || grid.contains(grid.cell_at(cut.x, cut.row) + offset_of(cut.direction));
    });
    covered = partition_.ranks().sum(covered);
    if (refuses && covered == 0 && !partition_.ranks().any(cuts_inside)) {
      refuse(body, grid, "touches no cell", "Move or scale it (lengths are in metres), or use more cells.");
    }
    if (refuses && covered == grid.count()) {
      refuse(body, grid, "leaves no fluid",
             "Move or scale it (lengths are in metres). With invert = true the fluid is inside the shape.");
    }
    spans.insert(spans.end(), footprint.solid.begin(), footprint.solid.end());
    cuts.insert(cuts.end(), footprint.cuts.begin(), footprint.cuts.end());
    ++material;
  }
  overlay(std::move(spans));
  keep_nearest(std::move(cuts));
  take_stock();
  if (refuses && fluid_cells_ == 0)
    refuse(bodies_.back(), grid, "and the other bodies leave no fluid", "Move or shrink them.");
}

void MaterialMap::overlay(std::vector<Span> spans) {
  std::ranges::stable_sort(spans, {}, &Span::row);
  std::vector<Span> visible;
  std::vector<int> painted(spans.empty() ? 0 : grid().cells[0]);
  for (auto begin = spans.begin(); begin != spans.end();) {
    const auto end = std::find_if(begin, spans.end(), [&](const Span& span) { return span.row != begin->row; });
    if (begin->material == (end - 1)->material) {
      visible.insert(visible.end(), begin, end);
    } else {
      std::ranges::fill(painted, 0);
      for (auto span = end; span-- != begin;) {
        std::fill_n(painted.begin() + span->x.begin, span->x.size(), span->material);
      }
      for (Index x = 0; x < grid().cells[0]; ++x) {
        if (painted[x] != 0) append_span(visible, begin->row, {x, x + 1}, painted[x]);
      }
    }
    begin = end;
  }
  solids_ = {grid().rows(), std::move(visible)};
}

void MaterialMap::keep_nearest(std::vector<Cut> cuts) {
  std::erase_if(cuts, [&](const Cut& cut) { return material(grid().cell_at(cut.x, cut.row)) != 0; });
  std::ranges::sort(cuts, {}, [](const Cut& c) { return std::tie(c.row, c.x, c.direction, c.fraction, c.material); });
  const auto repeats = std::ranges::unique(cuts, {}, [](const Cut& c) { return std::tie(c.row, c.x, c.direction); });
  cuts.erase(repeats.begin(), repeats.end());
  cuts.shrink_to_fit();
  cuts_ = {grid().rows(), std::move(cuts)};
}

int MaterialMap::material(const Cell& cell) const {
  const auto row = solids(grid().row_of(cell));
  const auto span = std::ranges::upper_bound(row, cell[0], {}, [](const Span& s) { return s.x.end; });
  return span != row.end() && span->x.contains(cell[0]) ? span->material : 0;
}

std::span<const Cut> MaterialMap::cuts(const Cell& cell) const {
  return std::ranges::equal_range(cuts(grid().row_of(cell)), cell[0], {}, [](const Cut& cut) { return Index{cut.x}; });
}

const Cut* MaterialMap::cut(const Cell& cell, const Cell& offset) const {
  const auto own = cuts(cell);
  const auto found = std::ranges::find(own, direction_of(offset), &Cut::direction);
  return found == own.end() ? nullptr : &*found;
}

Index MaterialMap::fluid_cells_in(Index row) const {
  Index count = grid().cells[0];
  for (const Span& span : solids(row)) count -= span.x.size();
  return count;
}

Point MaterialMap::cells_across(int material) const {
  const Point size = surfaces_[material - 1].size();
  return Point::from([&](int a) { return std::clamp(size[a], 0.0, static_cast<double>(grid().cells[a])); });
}

void MaterialMap::take_stock() {
  for (const Span& span : solids_.all()) cells_of_[span.material - 1] += partition_.owns(span.row) ? span.x.size() : 0;
  for (const Cut& cut : cuts_.all()) {
    if (!partition_.owns(cut.row)) continue;
    const Cell cell = grid().cell_at(cut.x, cut.row);
    const Cell offset = offset_of(cut.direction);
    surfaces_[cut.material - 1].include(Point(cell) + double{cut.fraction} * Point(offset));
    wetted_faces_ += dot(offset, offset) == 1 && grid().contains(cell + offset) ? 1 : 0;
  }
  const Ranks& ranks = partition_.ranks();
  ranks.sum_each(cells_of_);
  ranks.combine(std::span(surfaces_), [](const Box& a, const Box& b) { return a.joined(b); });
  wetted_faces_ = ranks.sum(wetted_faces_);
  fluid_cells_ = grid().count() - std::reduce(cells_of_.begin(), cells_of_.end());
}

}  // namespace meanfree
