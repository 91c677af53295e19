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

Point in_cells(const Space& space, const Point& position) {
  return space.used(Point::from([&](int a) {
    return std::clamp(space.index_of(position[a], a) + 0.5, 0.0, static_cast<double>(space.cells[a]));
  }));
}

class Probes : public Output {
 public:
  Probes(const Source& source, const Value& table, const std::vector<Point>& points)
      : source_(source),
        space_(source.problem.settings.space),
        fields_(pick_fields(source.fields(), table)),
        points_(points) {
    for (const Point& point : points) places_.push_back(in_cells(space_, point));
  }

  Words columns() const override {
    Words names(axis_names.begin(), axis_names.begin() + space_.dimensions);
    for (const FieldPick& field : fields_) std::ranges::copy(field.columns(), std::back_inserter(names));
    return names;
  }

  void write(const Frame& frame) override {
    const std::vector<double> values = sample_rows(source_, fields_, places_);
    if (values.empty()) return;
    const Cell shift = corner_of(source_.readings().layout.window());
    const auto width = static_cast<Index>(values.size() / points_.size());
    std::vector<double> rows;
    for (auto next = values.begin(); const Point& point : points_) {
      for (int a = 0; a < space_.dimensions; ++a)
        rows.push_back(point[a] + static_cast<double>(shift[a]) * space_.spacing(a));
      rows.insert(rows.end(), next, next + width);
      next += width;
    }
    frame.append(rows);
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
    const std::array<std::vector<Index>, 2> shown = shown_cells(picture);
    std::vector<Point> centers;
    Point place = in_cells(source_.problem.settings.space, Point::all(plane_.position));
    for (const Index up : shown[1]) {
      place[plane_.axis(1)] = static_cast<double>(up) + 0.5;
      for (const Index across : shown[0]) {
        place[plane_.axis(0)] = static_cast<double>(across) + 0.5;
        centers.push_back(place);
      }
    }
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
