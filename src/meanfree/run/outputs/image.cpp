// The `image` output.
#include <fmt/format.h>

#include "meanfree/io/picture.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree {
namespace {

/// Sets the colour bar. A field with both signs is centred on zero, and its few strongest cells, which lie on
/// walls and in corners, are let off the scale so that the rest shows.
void choose_scale(FieldPicture& picture) {
  std::vector<double> shown;
  std::ranges::copy_if(picture.values, std::back_inserter(shown), [](double v) { return std::isfinite(v); });
  if (shown.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(shown);
  picture.diverging = std::min(-lowest, highest) > 0.02 * (highest - lowest);
  if (picture.diverging) {
    const auto strong = shown.begin() + std::ssize(shown) * 99 / 100;
    std::ranges::nth_element(shown, strong, {}, [](double v) { return std::abs(v); });
    picture.highest = std::max(std::abs(*strong), 0.02 * (highest - lowest));
    picture.lowest = -picture.highest;
  } else if (highest - lowest > 1e-5 * std::abs(highest)) {
    picture.lowest = lowest;
    picture.highest = highest;
  } else if (highest != 0) {
    picture.lowest = std::min(highest, 0.0);
    picture.highest = std::max(highest, 0.0);
  }
}

class Image : public Output {
 public:
  Image(const GridFields& source, const Value& table)
      : source_(source), grid_(source.map.grid()), choice_(choose_field(source, table["field"])) {
    const std::optional<Value> names = table.find("species");
    species_ = names ? choose_species(source.species, *names) : source.species;
    position_ = grid_.box().center()[2];
    const std::optional<Value> plane = table.find("plane");
    if (!plane) return;
    const std::vector<Value> entries = plane->allow({"x", "y", "z"}).entries();
    if (entries.size() != 1) plane->fail("give one axis and a position, as in { z = 0.1 }");
    normal_ = entries[0].name()[0] - 'x';
    position_ = entries[0].number();
    Point on_plane = grid_.center({});
    on_plane[normal_] = position_;
    if (grid_.dimensions == 2 && (normal_ != 2 || position_ != 0)) {
      plane->fail("a 2D case has only one plane; remove it");
    }
    if (!grid_.holds(on_plane)) {
      entries[0].fail(fmt::format("{:g} is outside the domain, which spans {:g} to {:g}; move it inside", position_,
                                  grid_.box().lower[normal_], grid_.box().upper[normal_]));
    }
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    const GridField& field = choice_.field;
    FieldPicture picture{.title = fmt::format("{} at t = {:.6g} s", frame.name, frame.time)};
    if (grid_.dimensions == 3) picture.title += fmt::format(", {} = {:g} m", axis_names[normal_], position_);
    picture.value_label = field.components() > 1 ? "|" + field.name + "|" : field.name;
    if (!field.unit.empty()) picture.value_label += " (" + field.unit + ")";
    for (int i = 0; i < 2; ++i) {
      const int a = axis(i);
      picture.axes[i] = {fmt::format("{} (m)", axis_names[a]), grid_.box().lower[a], grid_.box().upper[a],
                         grid_.cells[a]};
    }
    gather_values(picture);
    gather_dots(picture);
    if (!ranks().is_first()) return;
    choose_scale(picture);
    write_png(picture, frame.add_file("png"));
  }

 private:
  const Ranks& ranks() const { return source_.map.partition().ranks(); }
  int axis(int of_picture) const { return of_picture < normal_ ? of_picture : of_picture + 1; }

  /// Only the cells that get a pixel go to the first rank, however large the plane is.
  void gather_values(FieldPicture& picture) const {
    const double index =
        std::clamp(grid_.index_of(Point::all(position_))[normal_], 0.0, static_cast<double>(grid_.cells[normal_] - 1));
    source_.reach(choice_.field.margin + 1);
    CellBox own = source_.map.partition().own_cells();
    if (!own[normal_].contains(std::llround(index))) own = {};
    const std::array<std::vector<Index>, 2> shown = shown_cells(picture);
    const auto part = [&](int i) {
      const auto place = [&](Index cell) { return std::ranges::lower_bound(shown[i], cell) - shown[i].begin(); };
      return Range{place(own[axis(i)].begin), place(own[axis(i)].end)};
    };

    struct Sample {
      Index place;
      double value;
    };
    std::vector<Sample> samples;
    const Index at_once = divide_up(1 << 17, grid_.cells[axis(0)]);
    for (Index first = part(1).begin; first < part(1).end && !part(0).empty(); first += at_once) {
      const Range lines = Range{first, first + at_once}.clipped(part(1));
      std::vector<CellBox> boxes(lines.size(), own);
      for (Index j = 0; j < lines.size(); ++j) boxes[j][axis(1)] = {shown[1][first + j], shown[1][first + j] + 1};
      const std::vector<double> values = on_plane(boxes, index);
      for_each_cell({part(0), lines, Range{0, 1}}, [&](const Cell& at) {
        samples.push_back({at[0] + at[1] * std::ssize(shown[0]),
                           values[shown[0][at[0]] - own[axis(0)].begin + (at[1] - first) * own[axis(0)].size()]});
      });
    }
    samples = ranks().gather_to_first(std::move(samples));
    picture.values.resize(samples.size());
    for (const auto [place, value] : samples) picture.values[place] = value;
  }

  /// Seen along the normal, with one of each species in a pixel at most.
  void gather_dots(FieldPicture& picture) const {
    const auto thinned = [](std::vector<FieldPicture::Dot> dots) {
      std::ranges::sort(dots);
      dots.erase(std::unique(dots.begin(), dots.end()), dots.end());
      return dots;
    };
    std::vector<FieldPicture::Dot> dots;
    for (int kind = 0; const Species& species : species_) {
      for (const Point& position : species.now().particles.position.read()) {
        dots.push_back(dot_at(picture, position[axis(0)], position[axis(1)], kind));
      }
      picture.kinds.push_back(species.name);
      ++kind;
    }
    picture.dots = thinned(ranks().gather_to_first(thinned(std::move(dots))));
  }

  /// Between the two nearest layers of cells. The nearer one decides what is solid.
  std::vector<double> on_plane(std::vector<CellBox>& boxes, double index) const {
    const auto layer = [&](Index number) {
      for (CellBox& box : boxes) box[normal_] = {number, number + 1};
      return choice_.field.read_boxes(boxes);
    };
    const Index nearer = std::llround(index);
    const double share = std::abs(index - static_cast<double>(nearer));
    std::vector<double> values = layer(nearer);
    if (share > 1e-9 && !choice_.is_material) {
      const std::vector<double> other = layer(nearer + (index > static_cast<double>(nearer) ? 1 : -1));
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isnan(other[i])) values[i] += share * (other[i] - values[i]);
      }
    }
    const std::size_t components = choice_.field.components();
    if (components == 1) return values;
    std::vector<double> sizes(values.size() / components);
    for (std::size_t i = 0; i < values.size(); ++i) sizes[i / components] += values[i] * values[i];
    for (double& size : sizes) size = std::sqrt(size);
    return sizes;
  }

  GridFields source_;
  Grid grid_;
  std::vector<Species> species_;
  FieldChoice choice_;
  int normal_ = 2;
  double position_ = 0;
};

}  // namespace

OutputKind image_output(const GridFields& source) {
  return {"image", {"field", "plane", "species"}, [source](const Value& table) {
            return std::make_unique<Image>(source, table);
          }};
}

}  // namespace meanfree
