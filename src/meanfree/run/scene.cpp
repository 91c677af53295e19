#include "meanfree/run/scene.hpp"

#include <fmt/format.h>

#include <bit>

#include "meanfree/base/text.hpp"
#include "meanfree/io/picture.hpp"

namespace meanfree {
namespace {

/// In samples, of which a pixel has two by two.
constexpr double most_width = 1600;
constexpr double most_height = 900;
constexpr double margin = 8;

constexpr std::array<Point, 6> body_colours = {
    {{214, 170, 110}, {90, 150, 215}, {215, 105, 95}, {120, 185, 125}, {170, 135, 205}, {225, 205, 95}}};

Point colour_of(int material) { return body_colours[(material - 1) % body_colours.size()]; }

/// Places are in cells. A sample holds its depth above its colour, so the least one is that in front.
class View {
 public:
  explicit View(const Grid& grid)
      : away_(grid.dimensions == 2 ? Point(0, 0, -1) : Point(0.48, 0.8, -0.36)),
        right_(grid.dimensions == 2 ? Point(1, 0, 0) : Point(0.8, -0.48, 0) / std::hypot(0.8, 0.48)),
        up_(cross(right_, away_)) {
    for (int corner = 0; corner < 8; ++corner) {
      corners_[corner] =
          Point::from([&](int a) { return ((corner >> a & 1) != 0 ? static_cast<double>(grid.cells[a]) : 0) - 0.5; });
      bounds_.include(turned(corners_[corner]));
    }
    zoom_ = std::min(most_width / bounds_.size()[0], most_height / bounds_.size()[1]);
    const auto samples = [&](int a) { return round_up(std::llround(zoom_ * bounds_.size()[a] + 2 * margin), 2); };
    screen_ = box_up_to({samples(0), samples(1), 1});
    samples_.assign(volume(screen_), ~std::uint64_t{0});
  }

  /// A round piece of surface, which covers its cell's share of the whole.
  void add_patch(const Point& center, const Point& normal, const Point& colour, bool is_faint) {
    const Point middle = on_screen(center);
    const Point facing = turned(normal);
    const double light = 0.35 + 0.4 * std::abs(facing[2]) + 0.3 * std::abs(dot(facing, Point(0.35, -0.8, 0.49)));
    const double radius = std::max(0.85 * zoom_, 1.0);
    for_each_cell(near(middle, radius), [&](const Cell& sample) {
      Point apart = Point(sample) - middle;
      apart[2] = -(facing[0] * apart[0] + facing[1] * apart[1]) / facing[2];
      if (dot(apart, apart) <= radius * radius) put(sample, middle[2] + apart[2], light * colour, is_faint);
    });
  }

  void add_dot(const Point& center, const Point& colour) {
    const Point middle = on_screen(center);
    for_each_cell(near(middle, 1), [&](const Cell& sample) { put(sample, middle[2], colour, false); });
  }

  /// For a view from above. `paint(cell)` gives a colour and whether it is faint, if there is any.
  template <class Paint>
  void add_cells(const Paint& paint) {
    for_each_cell(screen_, [&](const Cell& sample) {
      const Point place = bounds_.lower + (Point(sample) - Point::all(margin)) / zoom_;
      if (const auto painted = paint(Cell(std::llround(place[0]), std::llround(place[1]), 0))) {
        put(sample, 1e30, painted->first, painted->second);
      }
    });
  }

  void add_edges() {
    for (int corner = 0; corner < 8; ++corner) {
      for (int a = 0; a < 3; ++a) {
        const Point edge = corners_[corner | 1 << a] - corners_[corner];
        const Index steps = std::llround(zoom_ * norm(cross(edge, away_)));
        for (Index i = 0; i < steps; ++i)
          add_dot(corners_[corner] + static_cast<double>(i) / static_cast<double>(steps) * edge, Point::all(110));
      }
    }
  }

  ColourPicture finish(const Ranks& ranks) {
    ranks.combine(std::span(samples_), [](std::uint64_t a, std::uint64_t b) { return std::min(a, b); });
    ColourPicture picture{.width = screen_[0].size() / 2, .height = screen_[1].size() / 2};
    for_each_cell(box_up_to({picture.width, picture.height, 1}), [&](const Cell& pixel) {
      std::uint32_t mean = 0;
      for_each_cell(box_up_to({2, 2, 1}), [&](const Cell& part) {
        mean += static_cast<std::uint32_t>(samples_[place_in(screen_, 2 * pixel + part)] & 0xfcfcfc) >> 2;
      });
      picture.pixels.push_back(mean == 0xfcfcfc ? 0xffffff : mean);
    });
    return picture;
  }

 private:
  Point turned(const Point& way) const { return {dot(way, right_), dot(way, up_), dot(way, away_)}; }
  Point on_screen(const Point& place) const { return zoom_ * (turned(place) - bounds_.lower) + Point::all(margin); }

  CellBox near(const Point& middle, double radius) const {
    const auto range = [&](int a) {
      return Range{std::llround(middle[a] - radius), std::llround(middle[a] + radius) + 1};
    };
    return clipped({range(0), range(1), Range{0, 1}}, screen_);
  }

  /// What is faint takes every other sample.
  void put(const Cell& sample, double depth, const Point& colour, bool is_faint) {
    if (is_faint && (sample[0] + sample[1]) % 2 == 0) return;
    std::uint64_t& held = samples_[place_in(screen_, sample)];
    held = std::min(held, std::uint64_t{std::bit_cast<std::uint32_t>(static_cast<float>(std::max(depth, 0.0)))} << 32 |
                              packed_colour(colour));
  }

  Point away_;
  Point right_;
  Point up_;
  std::array<Point, 8> corners_;
  Box bounds_;
  double zoom_;
  CellBox screen_;
  std::vector<std::uint64_t> samples_;
};

/// A plane at the distance d cuts a link c at the fraction d / (c·n). This is the least-squares n.
Point normal_from(std::span<const Cut> cuts, int material) {
  Vec<Point> matrix(Point::along(0, 1e-3), Point::along(1, 1e-3), Point::along(2, 1e-3));
  Point sum;
  for (const Cut& cut : cuts) {
    if (cut.material != material) continue;
    const Point way(offset_of(cut.direction));
    for (int a = 0; a < 3; ++a) matrix[a] += way[a] * way;
    sum += way / std::max(double{cut.fraction}, 1e-6);
  }
  const Point normal = Point::from([&](int a) { return dot(sum, cross(matrix[(a + 1) % 3], matrix[(a + 2) % 3])); });
  return norm(normal) > 0 ? normal / norm(normal) : Point::along(2);
}

}  // namespace

std::string draw_scene(const MaterialMap& map, Index opaque) {
  const Grid& grid = map.grid();
  const auto is_faint = [&](int material) { return material > opaque || map.bodies()[material - 1].is_container; };
  View view(grid);
  view.add_edges();
  for (const Index row : map.partition().own_rows()) {
    for (const Cut& cut : map.cuts(row)) {
      const Cell cell = grid.cell_at(cut.x, row);
      const Point way(offset_of(cut.direction));
      if (dot(way, way) > 1) continue;
      const Point place = Point(cell) + double{cut.fraction} * way;
      grid.dimensions == 2 ? view.add_dot(place, 0.6 * colour_of(cut.material))
                           : view.add_patch(place, normal_from(map.cuts(cell), cut.material), colour_of(cut.material),
                                            is_faint(cut.material));
    }
  }
  if (grid.dimensions == 2) {
    view.add_cells([&](const Cell& cell) {
      const int material = contains(map.partition().own_cells(), cell) ? map.material(cell) : 0;
      return material > 0 ? std::optional(std::pair(colour_of(material), is_faint(material))) : std::nullopt;
    });
  }
  ColourPicture picture = view.finish(map.partition().ranks());
  if (!map.partition().ranks().is_first()) return {};
  picture.title =
      fmt::format("{} to {} m; x to the right, {}", format_point(grid.box().lower, grid.dimensions),
                  format_point(grid.box().upper, grid.dimensions), grid.dimensions == 2 ? "y up" : "y away, z up");
  for (int material = 1; const Body& body : map.bodies())
    picture.legend.emplace_back(body.name, packed_colour(colour_of(material++)));
  return png_of(picture);
}

}  // namespace meanfree
