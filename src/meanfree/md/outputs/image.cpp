#include "meanfree/md/outputs/outputs.hpp"
#include "meanfree/run/outputs/plane.hpp"

namespace meanfree::md {
namespace {

constexpr double pixels = 760;

/// The upright box around the tilted one, with a cell for each pixel.
Space frame_of(const SimulationBox& box) {
  Box bounds;
  for_each_cell(box_up_to(Cell(2, 2, box.dimensions - 1)), [&](const Cell& corner) {
    bounds.include(box.origin +
                   box.cartesian(Point::from([&](int a) { return box.heights[a] * static_cast<double>(corner[a]); })));
  });
  const double pixel = std::ranges::max(bounds.size()) / pixels;
  Space space{box.dimensions, bounds.lower, bounds.size(),
              Cell::from([&](int a) { return std::max<Index>(std::llround(bounds.size()[a] / pixel), 1); })};
  for (int a = 0; a < 3; ++a) space.size[a] = pixel * static_cast<double>(space.cells[a]);
  return space;
}

/// The atoms as discs, seen along the plane's normal from above. Those past a given plane are cut away.
class Image : public Output {
 public:
  Image(const Source& source, const Value& table)
      : source_(source),
        species_(source.pick(table)),
        space_(frame_of(source.problem.system.box)),
        plane_(table, space_) {
    const Units& units = source.problem.units;
    const std::vector<FieldName> fields = {
        {"velocity", std::string(units.length) + "/" + units.time, {0, space_.dimensions}},
        {"type"},
        {"kinetic_energy", units.energy}};
    field_ = table.find("field") ? pick_field(fields, table["field"]) : FieldPick{fields[1], 1, 0};
    if (space_.dimensions == 3 && !table.find("plane")) plane_.position = space_.lower[2] + space_.size[2];
  }

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    FieldPicture picture = plane_.picture(frame, field_, space_, source_.problem.units.length);
    const CellBox all = box_up_to({picture.axes[0].cells, picture.axes[1].cells, 1});
    const double radius = std::max(0.42 * source_.problem.reach.spacing / space_.spacing(0), 0.71);
    std::vector<Pixel> seen(volume(all));
    for (const AtomRow& atom : source_.rows(species_)) {
      const double height = atom.position[plane_.normal];
      if (height > plane_.position + space_.spacing(0)) continue;
      const Point center = Point::from(
          [&](int i) { return i < 2 ? space_.index_of(atom.position[plane_.axis(i)], plane_.axis(i)) : 0; });
      const Index reach = std::llround(radius) + 1;
      for_each_cell(clipped(grown(box_of(Cell(center)), {reach, reach, 0}), all), [&](const Cell& cell) {
        const double aside = norm(Point(cell) - center);
        // A grey rim sets a large disc off from those behind it.
        const Pixel own{height, atom.id, radius > 4 && aside > radius - 1 ? std::nan("") : value_of(atom)};
        if (aside <= radius) seen[place_in(all, cell)] = Nearer{}(seen[place_in(all, cell)], own);
      });
    }
    frame.folder.ranks().combine(std::span(seen), Nearer{});
    if (!frame.folder.ranks().is_first()) return;
    for (const Pixel& pixel : seen) picture.values.push_back(pixel.value);
    choose_scale(picture);
    write_png(picture, frame.add_file("png"));
  }

 private:
  struct Pixel {
    double height = -Box::infinity;
    Index id = 0;
    double value = FieldPicture::empty;
  };

  struct Nearer {
    Pixel operator()(const Pixel& a, const Pixel& b) const {
      return std::pair(a.height, a.id) > std::pair(b.height, b.id) ? a : b;
    }
  };

  double value_of(const AtomRow& atom) const {
    if (field_.field == 0) return field_.axes.empty() ? atom.velocity[field_.first_component] : norm(atom.velocity);
    if (field_.field == 1) return atom.type + 1;
    return 0.5 * source_.problem.units.kinetic * source_.problem.system.masses[atom.type] *
           dot(atom.velocity, atom.velocity);
  }

  Source source_;
  std::vector<std::size_t> species_;
  Space space_;
  Plane plane_;
  FieldPick field_;
};

}  // namespace

OutputKind image_output(const Source& source) {
  return {"image", {"field", "plane", "species"}, [source](const Value& table) {
            return std::make_unique<Image>(source, table);
          }};
}

}  // namespace meanfree::md
