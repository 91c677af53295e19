#include "meanfree/sph/motion.hpp"

#include <fmt/format.h>

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/error.hpp"

namespace meanfree::sph {
namespace {

Point value_at(const VectorFormula& formula, double time) {
  return Point::from([&](int a) { return formula[a]({}, time); });
}

}  // namespace

Motion::Motion(const Value& table, int dimensions) : origin_(table.origin()) {
  table.allow({"translate", "rotate", "about"});
  const auto require_start = [&](const Value& value, const VectorFormula& formula) {
    if (!(norm(value_at(formula, 0)) < 1e-9))
      value.fail("is not 0 at t = 0; place the body where it starts, and give its way from there");
  };
  if (const auto given = table.find("translate"))
    require_start(*given, translation_ = given->vector(dimensions, in_time));
  if (const auto given = table.find("rotate")) {
    if (dimensions == 2 && !given->is(Setting::Kind::list)) {
      degrees_[2] = given->formula(in_time);
    } else {
      degrees_ = given->vector(3, in_time);
    }
    if (dimensions == 2 && !is_zero({degrees_[0], degrees_[1], {}})) given->fail("leaves the plane; give one angle");
    require_start(*given, degrees_);
    about_ = table["about"].point(dimensions);
  } else if (!table.find("translate")) {
    table.fail("give 'translate', or 'rotate' and 'about'");
  }
}

Pose Motion::at(double time) const {
  Pose pose = Pose::turned(value_at(degrees_, time));
  pose.shift = about_ - pose(about_) + value_at(translation_, time);
  if (!std::isfinite(norm(pose.shift)))
    throw RunError(fmt::format("{}: is not finite at t = {:g}; mend its formulas", origin_, time));
  return pose;
}

Point Motion::spin(double time) const {
  const double moment = 1e-8 * time;
  const Pose first = at(time - moment);
  const Pose second = at(time);
  Point sum;
  for (int a = 0; a < 3 && time > 0; ++a) sum += cross(first.axes[a], second.axes[a]) / (2 * moment);
  return sum;
}

double Motion::most_speed(const Box& box, double end) const {
  constexpr int samples = 997;
  const double moment = 1e-3 * end / samples;
  double most = 0;
  for (int n = 0; n < samples && end > 0; ++n) {
    const Pose first = at(n * end / samples);
    const Pose second = at(n * end / samples + moment);
    for_each_cell(box_up_to(Cell::all(2)), [&](const Cell& corner) {
      const Point point = Point::from([&](int a) { return corner[a] == 0 ? box.lower[a] : box.upper[a]; });
      most = std::max(most, norm(second(point) - first(point)) / moment);
    });
  }
  return most;
}

}  // namespace meanfree::sph
