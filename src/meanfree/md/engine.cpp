#include "meanfree/md/engine.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/io/checkpoint_parts.hpp"
#include "meanfree/md/embedding.hpp"
#include "meanfree/md/physics/nose_hoover.hpp"

namespace meanfree::md {
namespace {

constexpr Index no_atom = std::numeric_limits<Index>::max();

template <class Real>
class EngineOf final : public Engine {
 public:
  EngineOf(const Problem& problem, Device& device)
      : Engine(problem, device),
        problem_(problem),
        device_(device),
        pairs_(atoms.set, problem.reach, problem.force_field.types > 1 ? Properties{atoms.type} : Properties{}),
        forces_(problem.force_field, atoms.masses.read(atoms.masses.all()), device) {
    forces_.runaway.fill(no_atom);
    if (problem.system.embedded) embedding_.emplace(atoms, problem.force_field.eam, device);
    pairs_.before_listing = [this] {
      visit_back_end(device_, [&](auto& on) { add_travel(on, atoms, pairs_.origin, nullptr); });
    };
    pairs_.after_listing = [this] {
      if (problem_.force_field.types > 1 && !embedding_)
        visit_back_end(device_, [&](auto& on) { show_types(on, atoms, pairs_.cloud); });
    };
  }

 private:
  void start() override {
    atoms.create();
    pairs_.origin.fill({});
    if (embedding_) embedding_->slope.fill(0);
    pairs_.update();
    find_forces(0);
    settle();
  }

  void save(CheckpointWriter& writer) override {
    save_cuts(writer, atoms.domain);
    save_particles(writer, "md.atoms", atoms.set);
    writer.put("md.frictions", chain_.frictions);
  }

  void restore(const CheckpointReader& reader) override {
    restore_cuts(reader, atoms.domain);
    restore_particles(reader, "md.atoms", atoms.set);
    std::ranges::copy(reader.get<double>("md.frictions", NoseHooverChain::length), chain_.frictions.begin());
    pairs_.resume();
    find_forces(0);
    settle();
  }

  void follow_edit() override {
    forces_.runaway.fill(no_atom);
    pairs_.update({}, true);
    find_forces(0);
    settle();
  }

  /// The second half of a step's kick waits for the next drift, unless an atom may run away.
  void find_forces(double owed) {
    const double spare = std::max(problem_.longest_move() - 3 * pairs_.last_move(), 0.0);
    owed_ = owed;
    const double high = spare / std::pow(problem_.clock.step, 2);
    reserve(forces_.accelerations, atoms.set.owned());
    forces_.has_high.fill(0);
    visit_back_end(device_, [&](auto& on) {
      embedding_ ? accelerate_embedded(on, atoms, pairs_, *embedding_, forces_, high)
                 : accelerate(on, atoms, pairs_.list, forces_, high);
    });
    if (forces_.has_high.read({0, 1})[0] > 0) settle();
  }

  void settle() {
    visit_back_end(device_, [&](auto& on) { kick(on, atoms, forces_, std::exchange(owed_, 0)); });
  }

  void verify() override {
    const Index id = problem_.ranks.min(forces_.runaway.read({0, 1})[0]);
    if (id != no_atom) throw RunError(describe_runaway(atoms, id, step));
  }

  void advance_to(Index last) override {
    while (step < last) advance();
    settle();
  }

  void advance() {
    verify();
    const Thermostat& thermostat = problem_.thermostat;
    double scale = 1;
    if (thermostat.kind == Thermostat::Kind::nose_hoover) {
      settle();
      scale = chain_.advance(atoms.temperature_of(atoms.kinetic_energy()) / thermostat.temperature,
                             problem_.system.degrees_of_freedom(), thermostat.damping, problem_.clock.step);
    }
    visit_back_end(device_, [&](auto& on) { drift(on, atoms, forces_, owed_, scale, step); });
    pairs_.update();
    find_forces(problem_.clock.step / 2);
    ++step;
  }

  Energies energies() override {
    Buffer<double> energies(device_, "energies", atoms.set.owned());
    Buffer<double> virials(device_, "virials", atoms.set.owned());
    visit_back_end(device_, [&](auto& on) {
      embedding_ ? find_embedded_energies(on, atoms, pairs_.list, *embedding_, energies, virials)
                 : find_energies(on, atoms, pairs_.list, forces_, energies, virials);
    });
    return {atoms.sum(energies) + (embedding_ ? atoms.sum(embedding_->energies) : 0), atoms.sum(virials)};
  }

  double mean_square_displacement() override {
    Buffer<double> squares(device_, "squares of the displacements", atoms.set.owned());
    visit_back_end(device_, [&](auto& on) { add_travel(on, atoms, pairs_.origin, &squares); });
    return atoms.sum(squares) / static_cast<double>(problem_.system.count);
  }

  const Problem& problem_;
  Device& device_;
  pairs::Neighbourhood<Real> pairs_;
  Forces<Real> forces_;
  std::optional<Embedding<Real>> embedding_;
  double owed_ = 0;
  NoseHooverChain chain_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Problem& problem, Device& device) {
  if (problem.is_double) return std::make_unique<EngineOf<double>>(problem, device);
  return std::make_unique<EngineOf<float>>(problem, device);
}

}  // namespace meanfree::md
