#include "meanfree/md/outputs/outputs.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree::md {
namespace {

class AtomAccess final : public Access {
 public:
  explicit AtomAccess(Source source) : source_(std::move(source)), box_(source_.problem.system.box) {}

 private:
  Arrays particles(const Value& name) override {
    ParticleTable table({{"type", 0}, {"position", box_.dimensions}, {"velocity", box_.dimensions}});
    for (const AtomRow& atom : source_.rows(pick_species(source_.species_names(), name, "atoms"))) {
      table.add(atom.id, {Point::all(atom.type + 1), atom.position, atom.velocity});
    }
    return table.gather(source_.problem.ranks);
  }

  void set_particles(const Value& name, const Arrays& given) override {
    const ParticleEdit edit(name, particles(name), given, {"position", "velocity"});
    Atoms& atoms = source_.engine().atoms;
    const Space space = box_.space();
    edit.require_inside([&](const Point& point) { return space.holds(space.wrapped(box_.own(point - box_.origin))); });
    edit.apply("position", atoms.set, atoms.set.position,
               [&](const Point& point) { return box_.own(point - box_.origin); });
    edit.apply("velocity", atoms.set, atoms.velocity, std::identity());
    source_.engine().follow_edit();
  }

  Source source_;
  const SimulationBox& box_;
};

}  // namespace

std::unique_ptr<Access> make_access(const Source& source) { return std::make_unique<AtomAccess>(source); }

}  // namespace meanfree::md
