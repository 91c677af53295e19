#include "meanfree/sph/lattice.hpp"

#include <fmt/format.h>

#include <map>

#include "meanfree/base/error.hpp"

namespace meanfree::sph {
namespace {

constexpr Index cells_at_once = 1 << 21;

/// A cell that a surface crosses is shared out by these points, which differ in every coordinate. So a face along the
/// lattice is placed to a 64th of a spacing.
constexpr int samples = 64;
constexpr std::array<int, 3> sample_strides = {1, 19, 27};

/// The lattice along one axis. Its cells fill the domain, so the last may be wider or narrower. Past a wall they go on.
struct Axis {
  double lower;
  double size;
  double spacing;
  Index count;
  Range all;

  double edge(Index i) const {
    return i < count ? lower + static_cast<double>(i) * spacing
                     : lower + size + static_cast<double>(i - count) * spacing;
  }
  double width(Index i) const { return edge(i + 1) - edge(i); }
};

class Lattice {
 public:
  Lattice(const Settings& settings, double spacing)
      : settings_(settings),
        dimensions_(settings.space.dimensions),
        depth_(static_cast<Index>(std::ceil(2 * settings.smoothing_length / settings.spacing))) {
    const Space& space = settings.space;
    grid_ = {.dimensions = dimensions_, .cells = Cell::all(1), .lower = space.lower, .spacing = spacing};
    grid_.lower[2] = dimensions_ == 2 ? -spacing / 2 : space.lower[2];
    for (int a = 0; a < 3; ++a) {
      axes_[a] = {grid_.lower[a], spacing, spacing, 1, {0, 1}};
      if (a >= dimensions_) continue;
      const Index count = grid_.cells[a] =
          std::max<Index>(static_cast<Index>(std::ceil(space.size[a] / spacing - 0.5 - 1e-9)), 1);
      const auto beyond = [&](bool upper) { return settings.faces[face_of(a, upper)] == FaceKind::wall ? depth_ : 0; };
      axes_[a] = {
          space.lower[a], space.size[a], settings.spacings(spacing)[a], count, {-beyond(false), count + beyond(true)}};
    }
  }

  Sites lay_out(const Ranks& ranks) {
    const int last = dimensions_ - 1;
    CellBox box = {axes_[0].all, axes_[1].all, axes_[2].all};
    const Range share = ranks.share(box[last].size());
    const Range own{box[last].begin + share.begin, box[last].begin + share.end};
    const Index at_once = std::max(4 * depth_, cells_at_once * box[last].size() / volume(box));
    Sites sites;
    for (Index first = own.begin; first < own.end; first += at_once) {
      box[last] = own.clipped({first, first + at_once});
      add_slab(box, sites);
    }
    return sites;
  }

 private:
  /// The number of a body or a liquid from 1, for each held cell.
  using Marks = std::vector<std::int32_t>;

  struct Piece {
    double volume = 0;
    Point moment;
  };

  void add_slab(const CellBox& box, Sites& sites) {
    const int last = dimensions_ - 1;
    held_ = clipped(grown(box, Cell::all(depth_ + 3)), grid_.all());
    grid_.first[last] = held_[last].begin;
    grid_.skipped[last] = grid_.cells[last] - held_[last].size();
    Marks solid(volume(held_));
    const std::vector<Cut> cuts = mark_bodies(solid);
    mend_marks(solid);
    const std::map<Index, Piece> pieces = share_surfaces(solid, clipped(grown(box, Cell::all(1)), held_));
    thicken_sheets(cuts, solid);
    const std::vector<bool> is_near = near_fluid(solid);
    Marks liquid(volume(held_));
    for (std::int32_t number = 1; const Liquid& each : settings_.liquids)
      mark(each.region.shape->solid(grid_), number++, liquid);

    for_each_cell(box, [&](const Cell& cell) {
      const bool is_inside = contains(held_, cell);
      const Index place = is_inside ? place_in(held_, cell) : 0;
      if (is_inside && solid[place] == 0) {
        liquid[place] > 0 ? sites.liquid.push_back({site_of(cell), liquid[place] - 1}) : static_cast<void>(++sites.dry);
      } else if (!is_inside || is_near[place]) {
        const auto piece = is_inside ? pieces.find(place) : pieces.end();
        const Piece own = piece != pieces.end()
                              ? piece->second
                              : Piece{volume_of(cell), volume_of(cell) * within(cell, Point::all(0.5))};
        const Cell nearest = Cell::from([&](int a) { return std::clamp(cell[a], held_[a].begin, held_[a].end - 1); });
        const std::int32_t body = solid[place_in(held_, nearest)] - 1;
        const bool stays_behind = !is_inside && body >= 0 && settings_.motions[body];
        sites.walls.push_back({own.moment / own.volume, static_cast<float>(own.volume), stays_behind ? -1 : body});
      }
    });
  }

  double volume_of(const Cell& cell) const {
    return axes_[0].width(cell[0]) * axes_[1].width(cell[1]) * axes_[2].width(cell[2]) /
           (axes_[0].spacing * axes_[1].spacing * axes_[2].spacing);
  }

  Point site_of(const Cell& cell) const {
    return settings_.space.used(
        Point::from([&](int a) { return axes_[a].lower + (static_cast<double>(cell[a]) + 0.5) * axes_[a].spacing; }));
  }

  /// Shapes mark a grid of cubes, from which a stretched lattice strays by up to half a cell.
  void mend_marks(Marks& solid) const {
    if (settings_.spacings(grid_.spacing) == Point::all(grid_.spacing)) return;
    const std::vector<Cell> cells = mixed_cells(solid, held_);
    std::vector<Point> points(cells.size());
    std::ranges::transform(cells, points.begin(), [&](const Cell& cell) { return site_of(cell); });
    const std::vector<bool> inside = in_any(settings_.bodies, points);
    const Marks before = solid;
    for (std::size_t i = 0; i < cells.size(); ++i)
      solid[place_in(held_, cells[i])] =
          inside[i] ? before[place_in(held_, nearest_solid(before, cells[i], points[i]))] : 0;
  }

  /// Those with both solid and free cells around.
  std::vector<Cell> mixed_cells(const Marks& solid, const CellBox& box) const {
    std::vector<Cell> cells;
    for_each_cell(settings_.bodies.empty() ? CellBox{} : box, [&](const Cell& cell) {
      bool is_mixed = false;
      for_each_cell(around(cell), [&](const Cell& other) {
        is_mixed = is_mixed || (solid[place_in(held_, other)] == 0) != (solid[place_in(held_, cell)] == 0);
      });
      if (is_mixed) cells.push_back(cell);
    });
    return cells;
  }

  Point within(const Cell& cell, const Point& shares) const {
    return settings_.space.used(
        Point::from([&](int a) { return axes_[a].edge(cell[a]) + shares[a] * axes_[a].width(cell[a]); }));
  }

  /// Where shapes overlap, the earlier one counts.
  void mark(const std::vector<Span>& spans, std::int32_t number, Marks& marks) const {
    for (const Span& span : spans) {
      const auto first = marks.begin() + place_in(held_, grid_.cell_at(span.x.begin, span.row));
      std::replace(first, first + span.x.size(), 0, number);
    }
  }

  std::vector<Cut> mark_bodies(Marks& solid) const {
    std::vector<Cut> cuts;
    for (std::int32_t number = 1; const Body& body : settings_.bodies) {
      try {
        const Footprint footprint = body.shape->footprint(grid_);
        mark(footprint.solid, number, solid);
        for (const Cut& cut : footprint.cuts) cuts.emplace_back(cut).material = number;
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: body '{}': {}", body.place, body.name, error.what()));
      }
      ++number;
    }
    return cuts;
  }

  /// Where a surface passes between two free cells, the nearer becomes solid.
  void thicken_sheets(const std::vector<Cut>& cuts, Marks& solid) const {
    std::vector<std::pair<Index, std::int32_t>> taken;
    for (const Cut& cut : cuts) {
      const Cell way = offset_of(cut.direction);
      const Cell cell = grid_.cell_at(cut.x, cut.row);
      const bool is_nearer = cut.fraction < (way[0] + way[1] + way[2] > 0 ? 0.501F : 0.499F);
      if (dot(way, way) != 1 || !is_nearer || !contains(held_, cell + way)) continue;
      if (solid[place_in(held_, cell)] == 0 && solid[place_in(held_, cell + way)] == 0)
        taken.emplace_back(place_in(held_, cell), cut.material);
    }
    for (const auto& [place, number] : taken) solid[place] = number;
  }

  /// Gives each solid sample in the cells along surfaces to the nearest solid cell.
  std::map<Index, Piece> share_surfaces(const Marks& solid, const CellBox& box) const {
    std::map<Index, Piece> pieces;
    const std::vector<Cell> cells = mixed_cells(solid, box);
    constexpr std::size_t at_once = 1 << 12;
    for (std::size_t first = 0; first < cells.size(); first += at_once) {
      const auto some = std::span(cells).subspan(first, std::min(at_once, cells.size() - first));
      std::vector<Point> points;
      for (const Cell& cell : some) {
        for (int n = 0; n < samples; ++n)
          points.push_back(
              within(cell, Point::from([&](int a) { return (n * sample_strides[a] % samples + 0.5) / samples; })));
      }
      const std::vector<bool> inside = in_any(settings_.bodies, points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (!inside[i]) continue;
        const Cell& cell = some[i / samples];
        Piece& piece =
            pieces[place_in(held_, solid[place_in(held_, cell)] != 0 ? cell : nearest_solid(solid, cell, points[i]))];
        piece.volume += volume_of(cell) / samples;
        piece.moment += volume_of(cell) / samples * points[i];
      }
    }
    return pieces;
  }

  CellBox around(const Cell& cell) const { return clipped(grown(box_of(cell), Cell::all(1)), held_); }

  Cell nearest_solid(const Marks& solid, const Cell& cell, const Point& point) const {
    Cell nearest;
    double least = Box::infinity;
    for_each_cell(around(cell), [&](const Cell& other) {
      const Point way = site_of(other) - point;
      if (solid[place_in(held_, other)] != 0 && dot(way, way) < least)
        std::tie(nearest, least) = std::pair(other, dot(way, way));
    });
    return nearest;
  }

  /// Whether liquid could come within reach. Near a periodic face it always might.
  std::vector<bool> near_fluid(const Marks& solid) const {
    std::vector<bool> is_near(solid.size());
    std::transform(solid.begin(), solid.end(), is_near.begin(), [](std::int32_t number) { return number == 0; });
    for (int a = 0; a < dimensions_ && !settings_.bodies.empty(); ++a) {
      const std::vector<bool> before = is_near;
      for_each_cell(held_, [&](const Cell& cell) {
        if (before[place_in(held_, cell)]) return;
        const Range reach{cell[a] - depth_, cell[a] + depth_ + 1};
        bool found = settings_.space.periodic[a] && (reach.begin < 0 || reach.end > grid_.cells[a]);
        Cell other = cell;
        for (other[a] = reach.clipped(held_[a]).begin; other[a] < reach.clipped(held_[a]).end && !found; ++other[a])
          found = before[place_in(held_, other)];
        is_near[place_in(held_, cell)] = found;
      });
    }
    return is_near;
  }

  const Settings& settings_;
  int dimensions_;
  Index depth_;
  std::array<Axis, 3> axes_;
  Grid grid_;
  CellBox held_;
};

}  // namespace

Sites lay_out(const Settings& settings, const Ranks& ranks, double spacing) {
  return Lattice(settings, spacing).lay_out(ranks);
}

}  // namespace meanfree::sph
