// The outputs that sample fields at points: `points`, `line` and `image`. All ride along with the window.
#include "meanfree/plasma/outputs/outputs.hpp"
#include "meanfree/run/outputs/plane.hpp"
#include "meanfree/run/outputs/point_lists.hpp"

namespace meanfree::plasma {
namespace {

/// On the first rank, a row of these fields' components for each point, which is in cells from the window's corner.
std::vector<double> sample_rows(const Source& source, std::span<const FieldPick> fields,
                                std::span<const Point> points) {
  FieldReadings& readings = *source.readings().fields;
  std::vector<Index> numbers;
  std::vector<Point> own;
  for (Index i = 0; i < std::ssize(points); ++i) {
    if (!readings.owns(points[i])) continue;
    numbers.push_back(i);
    own.push_back(points[i]);
  }
  std::vector<Index> quantities;
  for (const FieldPick& field : fields) {
    for (Index c = 0; c < field.components(); ++c) quantities.push_back(first_quantity(field) + c);
  }
  std::vector<double> rows(own.size() * quantities.size());
  for (std::size_t column = 0; column < quantities.size(); ++column) {
    const std::vector<double> values = readings.sample(quantities[column], own);
    for (std::size_t i = 0; i < own.size(); ++i) rows[i * quantities.size() + column] = values[i];
  }
  return gather_rows(source.problem.ranks, std::move(numbers), std::move(rows));
}

class Probes : public Output {
 public:
  Probes(const Source& source, const Value& table, const std::vector<Point>& points)
      : source_(source),
        space_(source.problem.settings.space),
        fields_(pick_fields(source.fields(), table)),
        points_(points) {
    for (const Point& point : points) places_.push_back(space_.in_cells(point));
  }

  Words columns() const override { return probe_columns(space_.dimensions, fields_); }

  void write(const Frame& frame) override {
    const Layout& layout = source_.readings().layout;
    std::vector<Point> moved = points_;
    for (Point& point : moved)
      point += Point::from([&](int a) { return static_cast<double>(layout.window()[a].begin) * layout.spacing[a]; });
    frame.append(with_places(space_.dimensions, moved, sample_rows(source_, fields_, places_)));
  }

 private:
  Source source_;
  Space space_;
  std::vector<FieldPick> fields_;
  std::vector<Point> points_;
  std::vector<Point> places_;
};

MakeProbes probes_of(const Source& source) {
  return [source](const Value& table, const std::vector<Point>& points) {
    return std::make_unique<Probes>(source, table, points);
  };
}

class Image : public Output {
 public:
  Image(const Source& source, const Value& table)
      : source_(source),
        field_(pick_field(source.fields(), table["field"])),
        plane_(table, source.problem.settings.space) {}

  bool shows_failure() const override { return true; }

  void write(const Frame& frame) override {
    FieldPicture picture = plane_.picture(frame, field_, source_.readings().layout.present());
    const std::vector<Point> centers = plane_.centers(picture, source_.problem.settings.space);
    picture.values = sizes_of_vectors(sample_rows(source_, {&field_, 1}, centers), field_.components());
    if (!frame.folder.ranks().is_first()) return;
    choose_scale(picture);
    write_png(picture, frame.add_file("png"));
  }

 private:
  Source source_;
  FieldPick field_;
  Plane plane_;
};

}  // namespace

OutputKind points_output(const Source& source) {
  return meanfree::points_output(source.problem.settings.space, probes_of(source));
}

OutputKind line_output(const Source& source) {
  return meanfree::line_output(source.problem.settings.space, probes_of(source));
}

OutputKind image_output(const Source& source) {
  return {"image", {"field", "plane"}, [source](const Value& table) { return std::make_unique<Image>(source, table); }};
}

}  // namespace meanfree::plasma
