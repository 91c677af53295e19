// The `image` output.
#include "meanfree/run/outputs/grid_fields.hpp"
#include "meanfree/run/outputs/plane.hpp"

namespace meanfree {
namespace {

class Image : public Output {
 public:
  Image(const GridFields& source, const Value& table)
      : source_(source),
        grid_(source.map.grid()),
        choice_(choose_field(source, table["field"])),
        plane_(table, grid_.given_space()) {
    const std::optional<Value> names = table.find("species");
    species_ = names ? choose_species(source.species, *names) : source.species;
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    FieldPicture picture = plane_.picture(frame, choice_.field, grid_.given_space());
    gather_values(picture);
    gather_dots(picture);
    if (!ranks().is_first()) return;
    choose_scale(picture);
    write_png(picture, frame.add_file("png"));
  }

 private:
  const Ranks& ranks() const { return source_.map.partition().ranks(); }
  int axis(int of_picture) const { return plane_.axis(of_picture); }

  /// Only the cells that get a pixel go to the first rank, however large the plane is.
  void gather_values(FieldPicture& picture) const {
    const double index = std::clamp(grid_.index_of(Point::all(plane_.position))[plane_.normal], 0.0,
                                    static_cast<double>(grid_.cells[plane_.normal] - 1));
    source_.reach(choice_.field.margin + 1);
    CellBox own = source_.map.partition().own_cells();
    if (!own[plane_.normal].contains(std::llround(index))) own = {};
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
      for (CellBox& box : boxes) box[plane_.normal] = {number, number + 1};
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
    return sizes_of_vectors(std::move(values), choice_.field.components());
  }

  GridFields source_;
  Grid grid_;
  std::vector<Species> species_;
  FieldChoice choice_;
  Plane plane_;
};

}  // namespace

OutputKind image_output(const GridFields& source) {
  return {"image", {"field", "plane", "species"}, [source](const Value& table) {
            return std::make_unique<Image>(source, table);
          }};
}

}  // namespace meanfree
