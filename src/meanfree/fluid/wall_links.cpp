#include "meanfree/fluid/wall_links.hpp"

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::fluid {
namespace {

/// A face is half-way along the links through it. A surface within this much of it lies on it.
constexpr float on_face = 1e-3F;

struct FoundLink {
  Index run;
  int material;
  int compartment;
  WallLinks::Link link;
};

bool is_on_face(const Cut* cut) { return cut != nullptr && std::abs(cut->fraction - 0.5F) <= on_face; }

std::optional<WallHit> hit_at(const Cut& cut) { return WallHit{cut.fraction, cut.material}; }

/// Whether a cut comes before its link leaves the domain, or on the face. A container's surface that lies in the
/// face, as the end of a pipe does, is no wall.
bool is_in_domain(const MaterialMap& map, const Cell& cell, const Cut* cut) {
  if (cut == nullptr) return false;
  const Cell way = offset_of(cut->direction);
  for (int a = 0; a < 3 && cut->fraction >= 0.5F - on_face; ++a) {
    const Cell outward = Cell::along(a, way[a]);
    if (map.grid().contains(cell + outward)) continue;
    if (!is_on_face(cut) || (map.bodies()[cut->material - 1].is_container && is_on_face(map.cut(cell, outward)))) {
      return false;
    }
  }
  return true;
}

/// Marks the cells of a row that have a solid cell or a cut link within one cell.
bool mark_near_bodies(const MaterialMap& map, Index row, std::vector<char>& near) {
  const Grid& grid = map.grid();
  bool any = false;
  const auto mark = [&](Range x) {
    if (!any) std::ranges::fill(near, 0);
    any = true;
    std::fill_n(near.begin() + x.begin, x.size(), 1);
    for (const Index beside : {x.begin - 1, x.end}) near[modulo(beside, grid.cells[0])] = 1;
  };
  for_each_cell({Range{0, 1}, Range{-1, 2}, Range{-1, 2}}, [&](const Cell& offset) {
    const std::optional<Cell> neighbour = grid.wrapped(grid.cell_at(0, row) + offset);
    if (!neighbour) return;
    for (const Span& span : map.solids(grid.row_of(*neighbour))) mark(span.x);
    for (const Cut& cut : map.cuts(grid.row_of(*neighbour))) mark({cut.x, cut.x + 1});
  });
  return any;
}

Interpolation choose_weights(const Settings& settings, const Model& model, const WallHit& hit, bool has_cell_behind) {
  const float fraction = hit.fraction;
  if (!settings.curved_walls || settings.boundary_of(hit.material) >= 0 || (!has_cell_behind && fraction < 0.5F))
    return {};
  // The central rule would not damp the flutter that a change of a sliding surface starts.
  const bool slides = !is_zero(settings.surface_velocities[hit.material - 1].formula);
  return model.central_walls && has_cell_behind && !slides ? Interpolation::central(fraction)
                                                           : Interpolation::upwind(fraction);
}

}  // namespace

std::optional<WallHit> find_wall(const MaterialMap& map, const Streaming& streaming, const Cell& cell, int q) {
  const Cell way = link_offset(q);
  const Landing landing = streaming.land(cell, q);
  const Cut* own = map.cut(cell, way);
  if (landing.face >= 0) return own != nullptr && own->fraction < 0.5F - on_face ? hit_at(*own) : std::nullopt;
  if (is_in_domain(map, cell, own)) return hit_at(*own);

  // A body may end on a periodic or slip face, and goes on beyond it as it does along it.
  Cell along_faces = way;
  for (int a = 0; a < 3; ++a) {
    if (!map.grid().all()[a].contains(cell[a] + way[a])) along_faces[a] = 0;
  }
  const Cut* beside = along_faces != way ? map.cut(cell, along_faces) : nullptr;

  if (const int solid = map.material(landing.cell); solid != 0) {
    if (own != nullptr && own->fraction > 0.5F + on_face && landing.q == q) return hit_at(*own);
    return beside != nullptr ? hit_at(*beside) : WallHit{0.5F, solid};
  }
  if (const Cut* back = map.cut(landing.cell, -link_offset(landing.q)); is_in_domain(map, landing.cell, back)) {
    return WallHit{1 - back->fraction, back->material};
  }
  const bool is_sheet = beside != nullptr && is_on_face(beside) && map.material(cell + along_faces) == 0;
  return is_sheet ? hit_at(*beside) : std::nullopt;
}

WallLinks::WallLinks(const Settings& settings, const Model& model, const MaterialMap& map, const Drainage& drainage,
                     const Layout& layout) {
  if (map.bodies().empty()) return;
  const Grid& grid = map.grid();
  const Streaming streaming(settings);
  const auto add_links = [&](const Cell& cell, std::vector<FoundLink>& found) {
    std::array<std::optional<WallHit>, most_velocities> hits;
    for (int q = 1; q < model.velocities; ++q) hits[q] = find_wall(map, streaming, cell, q);
    const Index run = layout.run_at(grid.row_of(cell), cell[0]);
    for (int q = 1; q < model.velocities; ++q) {
      const std::optional<WallHit>& hit = hits[q];
      if (!hit) continue;
      const bool has_cell_behind = !hits[opposite(q)];
      const WallLinks::Link link{static_cast<std::int32_t>(cell[0] - layout.run(run).x), static_cast<std::int16_t>(q),
                                 static_cast<std::int16_t>(has_cell_behind ? opposite(q) : 0),
                                 choose_weights(settings, model, *hit, has_cell_behind)};
      found.push_back({run, hit->material, drainage.compartments().of(cell), link});
    }
  };
  const auto found = cpu::parallel_collect<FoundLink>(grid.rows(), 32, [&](Range rows, std::vector<FoundLink>& part) {
    std::vector<char> near(grid.cells[0]);
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (!layout.has_runs(row) || !mark_near_bodies(map, row, near)) continue;
      map.for_each_fluid_span(row, [&](Range span) {
        for (Index x = span.begin; x < span.end; ++x) {
          if (near[x] != 0) add_links(grid.cell_at(x, row), part);
        }
      });
    }
    std::ranges::stable_sort(part, {}, [](const FoundLink& f) { return std::tuple(f.run, f.material, f.compartment); });
  });

  std::vector<Patch> all;
  links.reserve(found.size());
  for (const FoundLink& entry : found) {
    const bool continues = !all.empty() && all.back().run == entry.run && all.back().material == entry.material &&
                           all.back().compartment == entry.compartment;
    if (!continues) all.push_back({entry.run, entry.material, entry.compartment, {std::ssize(links), 0}});
    links.push_back(entry.link);
    all.back().links.end = std::ssize(links);
  }
  patches = {layout.runs().size(), std::move(all), [](const Patch& patch) { return patch.run; }};
}

}  // namespace meanfree::fluid
