#include "meanfree/sph/outputs/outputs.hpp"

namespace meanfree::sph {
namespace {

class LiquidAccess final : public Access {
 public:
  LiquidAccess(Source source, std::function<void()> after_edit)
      : source_(std::move(source)), after_edit_(std::move(after_edit)) {}

 private:
  Arrays particles(const Value& name) override {
    const int dimensions = source_.problem.settings.space.dimensions;
    ParticleTable table({{"position", dimensions}, {"velocity", dimensions}, {"pressure", 0}});
    for (const LiquidRow& row : source_.rows(pick_species(source_.species_names(), name, "liquid"))) {
      table.add(row.id, {row.position, row.motion, Point::all(row.pressure)});
    }
    return table.gather(source_.problem.ranks);
  }

  void set_particles(const Value& name, const Arrays& given) override {
    const ParticleEdit edit(name, particles(name), given, {"position", "velocity", "pressure"});
    State& state = source_.engine().state;
    const Space& space = source_.problem.settings.space;
    edit.require_inside([&](const Point& point) { return space.holds(space.wrapped(point)); });
    edit.apply("position", state.liquid, state.liquid.position, std::identity());
    edit.apply("velocity", state.liquid, state.velocity, std::identity());
    edit.apply("pressure", state.liquid, state.excess,
               [&](const Point& pressure) { return static_cast<float>(pressure[0] / source_.pressure_unit()); });
    source_.engine().follow_edit();
    after_edit_();
  }

  Source source_;
  std::function<void()> after_edit_;
};

}  // namespace

std::unique_ptr<Access> make_access(const Source& source, std::function<void()> after_edit) {
  return std::make_unique<LiquidAccess>(source, std::move(after_edit));
}

}  // namespace meanfree::sph
