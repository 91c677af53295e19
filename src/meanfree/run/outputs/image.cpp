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
      : grid_(source.map.grid()), choice_(choose_field(source, table["field"])) {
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
    FieldPicture picture{.title = fmt::format("{} at t = {:.6g} s", frame.name, frame.time), .values = on_plane()};
    if (grid_.dimensions == 3) picture.title += fmt::format(", {} = {:g} m", axis_names[normal_], position_);
    picture.value_label = field.components() > 1 ? "|" + field.name + "|" : field.name;
    if (!field.unit.empty()) picture.value_label += " (" + field.unit + ")";
    for (int i = 0; i < 2; ++i) {
      const int a = i < normal_ ? i : i + 1;
      picture.axes[i] = {fmt::format("{} (m)", axis_names[a]), grid_.box().lower[a], grid_.box().upper[a],
                         grid_.cells[a]};
    }
    choose_scale(picture);
    write_png(picture, frame.add_file("png"));
  }

 private:
  /// Between the two nearest layers of cells. The nearer one decides what is solid.
  std::vector<double> on_plane() const {
    const double index =
        std::clamp(grid_.index_of(Point::all(position_))[normal_], 0.0, static_cast<double>(grid_.cells[normal_] - 1));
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

  std::vector<double> layer(Index index) const {
    CellBox box = grid_.all();
    box[normal_] = {index, index + 1};
    return choice_.field.read(box);
  }

  Grid grid_;
  FieldChoice choice_;
  int normal_ = 2;
  double position_ = 0;
};

}  // namespace

OutputKind image_output(const GridFields& source) {
  return {"image", {"field", "plane"}, [source](const Value& table) { return std::make_unique<Image>(source, table); }};
}

}  // namespace meanfree
