// The outputs that sample the liquid at points: `points`, `line` and `image`.
#include "meanfree/run/outputs/plane.hpp"
#include "meanfree/run/outputs/point_lists.hpp"
#include "meanfree/sph/outputs/gauges.hpp"

namespace meanfree::sph {
namespace {

constexpr std::size_t pressure_field = 1;
constexpr std::size_t height_field = 2;

std::vector<FieldName> fields_of(const Source& source) {
  return {{"velocity", "m/s", {0, source.problem.settings.space.dimensions}}, {"pressure", "Pa"}, {"height", "m"}};
}

/// For each point, whether it is in a body that moves, at this time. With no time, it is for those that rest.
std::vector<bool> in_bodies(const Settings& settings, const std::vector<Point>& points, std::optional<double> time) {
  std::vector<bool> is_inside(points.size());
  for (std::size_t number = 0; number < settings.bodies.size(); ++number) {
    const std::optional<Motion>& motion = settings.motions[number];
    if (motion.has_value() != time.has_value()) continue;
    const Pose pose = motion && time ? motion->at(*time) : Pose{};
    std::vector<Point> starts(points.size());
    std::ranges::transform(points, starts.begin(), [&](const Point& point) { return pose.undo(point); });
    const std::vector<bool> own = in_any({settings.bodies[number]}, starts);
    for (std::size_t i = 0; i < own.size(); ++i) is_inside[i] = is_inside[i] || own[i];
  }
  return is_inside;
}

/// On the first rank, the rows of some fields at points. They are NaN inside bodies, and `in_air` where there is no
/// liquid.
class Sampler {
 public:
  Sampler(const Source& source, std::vector<FieldPick> fields, std::vector<Point> points, double in_air)
      : fields(std::move(fields)),
        points(std::move(points)),
        source_(source),
        in_air_(in_air),
        is_in_resting_body_(in_bodies(source.problem.settings, this->points, std::nullopt)) {}

  std::vector<double> rows(double time) const {
    source_.engine().show(time);
    const std::vector<Gauged> found = gauge(source_, time, points);
    const bool has_heights = std::ranges::count(fields, height_field, &FieldPick::field) > 0;
    const std::vector<double> heights = has_heights ? gauge_heights(source_, time, points) : std::vector<double>();
    const std::vector<bool> is_in_moving_body = in_bodies(source_.problem.settings, points, time);
    std::vector<double> values;
    for (std::size_t i = 0; i < found.size(); ++i) {
      const bool is_in_body = is_in_resting_body_[i] || is_in_moving_body[i];
      for (const FieldPick& field : fields) {
        for (Index c = 0; c < field.components(); ++c) {
          const double own = field.field == 0 ? found[i].velocity[field.first_component + c] : found[i].pressure;
          // A point that is meant to be on a wall may lie a little inside it.
          const bool is_solid = is_in_body && (found[i].solid > 0.55 || found[i].fill == 0);
          values.push_back(field.field == height_field ? heights[i]
                           : is_solid                  ? std::nan("")
                           : found[i].fill < 0.4       ? (is_in_body && in_air_ != 0 ? std::nan("") : in_air_)
                                                       : own);
        }
      }
    }
    return values;
  }

  std::vector<FieldPick> fields;
  std::vector<Point> points;

 private:
  Source source_;
  double in_air_;
  std::vector<bool> is_in_resting_body_;
};

class Probes : public Output {
 public:
  Probes(const Source& source, const Value& table, const std::vector<Point>& points)
      : dimensions_(source.problem.settings.space.dimensions),
        sampler_(source, pick_fields(fields_of(source), table), points, 0) {}

  Words columns() const override { return probe_columns(dimensions_, sampler_.fields); }

  void write(const Frame& frame) override {
    frame.append(with_places(dimensions_, sampler_.points, sampler_.rows(frame.time)));
  }

 private:
  int dimensions_;
  Sampler sampler_;
};

MakeProbes probes_of(const Source& source) {
  return [source](const Value& table, const std::vector<Point>& points) {
    return std::make_unique<Probes>(source, table, points);
  };
}

/// Noise at the surface would centre the scale on zero, which is as white as the air.
void drop_slight_suction(std::vector<double>& pressures) {
  double most = 0;
  for (const double pressure : pressures) most = std::isfinite(pressure) ? std::max(most, pressure) : most;
  for (double& pressure : pressures) pressure = pressure < 0 && pressure > -0.1 * most ? 0 : pressure;
}

class Image : public Output {
 public:
  Image(const Source& source, const Value& table)
      : source_(source),
        field_(pick_field(fields_of(source), table["field"])),
        space_(in_pixels(source.problem.settings)),
        plane_(table, space_) {}

  void write(const Frame& frame) override {
    FieldPicture picture = plane_.picture(frame, field_, space_);
    if (!sampler_) {
      std::vector<Point> centers = plane_.centers(picture, space_);
      for (Point& center : centers)
        center = space_.used(Point::from([&](int a) { return space_.lower[a] + center[a] * space_.spacing(a); }));
      sampler_.emplace(source_, std::vector{field_}, std::move(centers), double{FieldPicture::empty});
    }
    picture.values = sizes_of_vectors(sampler_->rows(frame.time), field_.components());
    if (!frame.folder.ranks().is_first()) return;
    for (double& value : picture.values) value = std::isinf(value) ? FieldPicture::empty : value;
    if (field_.field == pressure_field) drop_slight_suction(picture.values);
    choose_scale(picture);
    write_png(picture, frame.add_file("png"));
  }

 private:
  /// Three for each spacing, or fewer in a large domain.
  static Space in_pixels(const Settings& settings) {
    Space space = settings.space;
    const double pixel = std::max(settings.spacing / 3, std::ranges::max(space.used(space.size)) / 1200);
    for (int a = 0; a < space.dimensions; ++a) space.cells[a] = std::max<Index>(std::llround(space.size[a] / pixel), 1);
    return space;
  }

  Source source_;
  FieldPick field_;
  Space space_;
  Plane plane_;
  std::optional<Sampler> sampler_;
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

}  // namespace meanfree::sph
