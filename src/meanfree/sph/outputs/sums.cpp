// The `totals` and `force` outputs.
#include "meanfree/device/back_ends.hpp"
#include "meanfree/run/body_settings.hpp"
#include "meanfree/run/outputs/one_row.hpp"
#include "meanfree/sph/outputs/outputs.hpp"

namespace meanfree::sph {
namespace {

std::vector<double> totals(const Source& source, double time) {
  const Settings& settings = source.problem.settings;
  const Ranks& ranks = source.problem.ranks;
  const State& state = source.engine().state;
  const Point weight = settings.weight_at(time);
  Point sums;
  double fastest = 0;
  Point extent = Point::all(-Box::infinity);
  state.liquid.for_each_range_of({}, [&](Range range) {
    for (const Point& velocity : state.velocity.read(range)) {
      sums[0] += dot(velocity, velocity) / 2;
      fastest = std::max(fastest, dot(velocity, velocity));
    }
    for (const Point& given : state.liquid.position.read(range)) {
      const Point position = settings.space.wrapped(given);
      sums[1] -= dot(weight, position - settings.space.lower);
      extent = Point::from([&](int a) { return std::max(extent[a], position[a]); });
    }
  });
  const auto count = static_cast<double>(state.liquid.total());
  const double mass = settings.density * settings.particle_volume();
  std::vector<double> row = {count,
                             static_cast<double>(state.liquid.next_id()) - count,
                             mass * count,
                             mass * ranks.sum_in_any_order(std::array{sums[0]}),
                             mass * ranks.sum_in_any_order(std::array{sums[1]}),
                             std::sqrt(ranks.max(fastest))};
  for (int a = 0; a < settings.space.dimensions; ++a) row.push_back(count > 0 ? ranks.max(extent[a]) : std::nan(""));
  return row;
}

class Force : public Output {
 public:
  Force(const Source& source, const Value& table)
      : source_(source),
        dimensions_(source.problem.settings.space.dimensions),
        body_(pick_body(source.problem.settings.bodies, table["body"])) {
    if (const auto about = table.find("about")) about_ = about->point(dimensions_);
  }

  Words columns() const override {
    Words names = component_names("force", {0, dimensions_});
    std::ranges::copy(component_names("torque", torque_axes()), std::back_inserter(names));
    return names;
  }

  void write(const Frame& frame) override {
    const Settings& settings = source_.problem.settings;
    Engine& engine = source_.engine();
    const State& state = engine.state;
    engine.show(frame.time);
    const std::optional<Motion>& motion = settings.motions[body_];
    const WallLoad law{state.constants(frame.time), Vec<float>(motion ? motion->spin(frame.time) : Point{})};
    Buffer<std::array<float, 6>> pushes(state.domain.device(), "pushes of the walls", 0);
    visit_back_end(state.domain.device(), [&](auto& on) { find_pushes(on, state.liquid_near_walls, law, pushes); });
    const std::vector<std::int32_t> bodies = state.body.read();
    const std::vector<Point> positions = state.walls.position.read();
    Point force;
    Point torque;
    for (std::size_t i = 0; const std::array<float, 6>& sums : pushes.read({0, state.walls.owned()})) {
      if (bodies[i] == body_) {
        // In the corner of a body and a face, what presses along the face is the body's.
        const Point way = positions[i] - settings.space.lower;
        const Point push = Point::from([&](int a) {
          return a < dimensions_ && !motion && (way[a] < 0 || way[a] > settings.space.size[a]) ? 0 : sums[a];
        });
        force -= push;
        torque -= cross(positions[i] - about_, push) + Point(sums[3], sums[4], sums[5]);
      }
      ++i;
    }
    std::vector<double> row(force.begin(), force.begin() + dimensions_);
    row.insert(row.end(), torque.begin() + torque_axes().begin, torque.end());
    for (double& value : row)
      value = settings.density * settings.particle_volume() * source_.problem.ranks.sum_in_any_order(std::array{value});
    frame.append(row);
  }

 private:
  Range torque_axes() const { return {dimensions_ == 2 ? 2 : 0, 3}; }

  Source source_;
  int dimensions_;
  Index body_;
  Point about_;
};

}  // namespace

OutputKind totals_output(const Source& source) {
  Words columns = {"particles", "lost", "mass", "kinetic_energy", "potential_energy", "max_speed"};
  std::ranges::copy(component_names("extent", {0, source.problem.settings.space.dimensions}),
                    std::back_inserter(columns));
  return one_row_output("totals", columns, [source](const Frame& frame) { return totals(source, frame.time); });
}

OutputKind force_output(const Source& source) {
  return {"force", {"body", "about"}, [source](const Value& table) { return std::make_unique<Force>(source, table); }};
}

}  // namespace meanfree::sph
