#include "meanfree/plasma/engine.hpp"

#include "meanfree/plasma/readings/make.hpp"

namespace meanfree::plasma {
namespace {

constexpr Index steps_between_balances = 50;

template <class Real>
class EngineOf final : public Engine {
 public:
  EngineOf(const Problem& problem, Device& device, Index step)
      : state_(problem, device, step),
        readings_{state_.layout, make_field_readings(state_), make_particle_readings(state_)} {}

 private:
  void start() override {
    if (state_.particles) state_.particles->start();
    state_.fields.start(state_.particles ? state_.particles->self_fields() : std::vector<SelfField>());
    if (state_.particles) state_.particles->push_back();
    state_.balance();
  }

  void restore(const CheckpointReader& reader) override { restore_state(state_, reader); }
  void save(CheckpointWriter& writer) override { save_state(state_, writer); }
  Index step() const override { return state_.step; }

  void advance() override {
    if (state_.particles) {
      particle_steps_ += static_cast<double>(state_.particles->count());
      state_.particles->advance(state_.step);
    }
    state_.fields.advance(state_.step++);
    for (const Index shift = state_.problem.shift_at(state_.step); state_.layout.shift != shift;) {
      const Index direction = shift > state_.layout.shift ? 1 : -1;
      state_.layout.shift += direction;
      state_.fields.follow_window(direction);
      if (state_.particles) state_.particles->follow_window(direction);
    }
    if (state_.particles && state_.problem.settings.window.exists()) state_.particles->refill(state_.step);
    if (state_.step % steps_between_balances == 0)
      state_.domain.device().labelled("balance", [&] { state_.balance(); });
  }

  double particle_steps() const override { return particle_steps_; }
  std::uint64_t state_hash() override { return hash_state(state_); }
  Readings& readings() override { return readings_; }

  void set_field(int component, const std::function<double(const Cell&)>& value) override {
    state_.fields.set(component, value);
  }

  void set_particles(Index kind, std::span<const ParticleRow> rows) override {
    if (state_.particles)
      state_.particles->replace(kind, rows, state_.step, readings_.particles->tally(kind, false).own_count);
    readings_.fields->forget();
  }

  State<Real> state_;
  Readings readings_;
  double particle_steps_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Problem& problem, Device& device, Index step) {
  if (problem.settings.is_double) return std::make_unique<EngineOf<double>>(problem, device, step);
  return std::make_unique<EngineOf<float>>(problem, device, step);
}

}  // namespace meanfree::plasma
