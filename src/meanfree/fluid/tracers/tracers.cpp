#include "meanfree/fluid/tracers/tracers.hpp"

#include <fmt/format.h>

#include "meanfree/base/hash.hpp"
#include "meanfree/fluid/tracers/flow_at.hpp"
#include "meanfree/fluid/tracers/obstacles.hpp"
#include "meanfree/io/checkpoint_parts.hpp"
#include "meanfree/particles/cell_list.hpp"

namespace meanfree::fluid {
namespace {

/// In cells, at the largest speed that is expected.
constexpr double longest_move = 0.5;

/// Particles that are stored by place read the flow faster. Their order changes nothing else.
constexpr Index moves_between_sorts = 16;

/// For the particle, its copy for outputs, and their lists on the way.
constexpr double particle_bytes = 400;

}  // namespace

Tracers::Cloud::Cloud(Domain& domain, const std::string& name)
    : particles(domain, name),
      velocity(particles.add_property<Point>("velocity")),
      flow(particles.add_property<Point>("flow")),
      origin(particles.add_property<Point>("origin")) {}

Tracers::Tracers(const Value& root, const Problem& problem, const GridFields& fields)
    : problem_(problem),
      fields_(fields),
      kinds_(read_tracer_kinds(root, problem.settings, problem.map.bodies())),
      domain_(host_, problem.ranks(), problem.settings.grid.space(), problem.partition().decomposition()),
      copied_steps_(kinds_.size(), -1) {
  if (kinds_.empty()) return;
  double settling = 0;
  for (const TracerKind& kind : kinds_) settling = std::max(settling, kind.drag().settling_speed());
  const double cells_per_step = (problem.model.forecast.speed + settling) / problem.model.velocity_unit;
  while (interval_ > 1 &&
         (round_steps % interval_ != 0 || static_cast<double>(interval_) * cells_per_step > longest_move))
    --interval_;
  const double bytes = particle_bytes * static_cast<double>(kinds_.back().ids().end) / problem.ranks().count();
  const double room =
      host_.info().memory - (problem.choice.device.has_own_memory ? 0 : problem.memory_bytes(problem.choice.device));
  if (!problem.plan && bytes > room) {
    root["tracer"].fail(fmt::format("the particles need {} of memory, and {} is left; lower their count",
                                    format_bytes(bytes), format_bytes(room)));
  }
  for (const TracerKind& kind : kinds_) {
    clouds_.emplace_back(domain_, kind.name());
    copies_.emplace_back(domain_, kind.name());
  }
}

std::vector<Fact> Tracers::facts() const {
  std::vector<Fact> facts;
  for (const TracerKind& kind : kinds_) {
    const Drag& drag = kind.drag();
    std::string text =
        fmt::format("ids {} to {}, moved every {} steps", kind.ids().begin, kind.ids().end - 1, interval_);
    if (drag.relaxation_time > 0) {
      const double cells = drag.reynolds_per_speed * problem_.settings.viscosity / problem_.settings.grid.spacing;
      text += fmt::format("; {:.3g} cells wide{}, with a relaxation time of {:.3g} s and ", cells,
                          cells > 1 ? " (inaccurate: the flow does not see it)" : "", drag.relaxation_time);
      text += drag.acceleration == Point{}
                  ? "no weight"
                  : fmt::format("{} at {:.3g} m/s", kind.is_light() ? "rising" : "settling", drag.settling_speed());
    }
    facts.push_back({"tracer " + kind.name(), text});
  }
  return facts;
}

std::vector<Species> Tracers::species(const std::function<Index()>& now) {
  std::vector<Species> all;
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    all.push_back({kinds_[k].name(), kinds_[k].ids(), [this, k, now] {
                     const Index step = now();
                     Cloud& shown = step == step_ ? clouds_[k] : copies_[k];
                     if (step != step_ && std::exchange(copied_steps_[k], step) != step) {
                       shown.particles.assign(clouds_[k].particles);
                       move(shown, kinds_[k].drag(), step - step_);
                     }
                     return Species::State{shown.particles, shown.velocity};
                   }});
  }
  return all;
}

std::vector<Point> Tracers::flow_around(const Cloud& cloud, Index step) const {
  fields_.reach(1);
  const GridField& velocity = *std::ranges::find(fields_.fields, "velocity", &GridField::name);
  return flow_at(problem_.settings, problem_.map, velocity, cloud.particles.position.read(),
                 problem_.model.clock.time(step));
}

void Tracers::release() {
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    Cloud& cloud = clouds_[k];
    cloud.particles.reset(0, kinds_[k].ids().begin);
    cloud.particles.create(kinds_[k].ids().size());
    cloud.particles.position.write(kinds_[k].starts(cloud.particles.id.read()));
    cloud.particles.migrate();
    cloud.flow.write(flow_around(cloud, 0));
    cloud.velocity.write(cloud.flow.read());
  }
}

void Tracers::advance() {
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    if (step_ % (moves_between_sorts * interval_) == 0) {
      CellList(clouds_[k].particles, 16 * problem_.settings.grid.spacing).sort_particles(host_);
    }
    move(clouds_[k], kinds_[k].drag(), interval_);
  }
  step_ += interval_;
}

/// Heun's method. The fluid is already at the end of the move, so each particle goes first to where it would be in a
/// flow that did not change, and takes the new flow from there.
void Tracers::move(Cloud& cloud, const Drag& drag, Index steps) {
  const double time = problem_.model.clock.time(steps);
  Particles<double>& particles = cloud.particles;
  const auto views = [&] {
    return std::array{particles.position.view(host_), cloud.velocity.view(host_), cloud.flow.view(host_),
                      cloud.origin.view(host_)};
  };
  cpu::parallel_ranges(particles.owned(), 256, [&](Range some) {
    const auto [x, v, u, origin] = views();
    for (Index i = some.begin; i < some.end; ++i) {
      origin[i] = x[i];
      x[i] += drag.advance(v[i], u[i], u[i], time).way;
    }
  });
  particles.migrate();

  const std::vector<Point> next_flows = flow_around(cloud, step_ + steps);
  const Changes<Cpu> changes = particles.changes(host_);
  cpu::parallel_ranges(particles.owned(), 256, [&](Range some) {
    const auto [x, v, u, origin] = views();
    std::vector<Move> moves;
    for (Index i = some.begin; i < some.end; ++i) {
      const Drag::Motion motion = drag.advance(v[i], u[i], next_flows[i], time);
      moves.push_back({origin[i], origin.get(i) + motion.way, motion.velocity});
    }
    meet_obstacles(problem_.settings, problem_.map.bodies(), drag.relaxation_time > 0, moves);
    for (Index i = some.begin; const Move& done : moves) {
      if (done.leaves) changes.remove(i);
      x[i] = done.to;
      v[i] = done.velocity;
      u[i] = next_flows[i];
      ++i;
    }
  });
  particles.commit();
  particles.migrate();
}

void Tracers::apply(std::size_t kind, const ParticleEdit& edit) {
  Cloud& cloud = clouds_[kind];
  // The flow that a particle holds is that of its last move, so it changes only as the flow does from place to place.
  const auto add_flow = [&](double sign) {
    std::vector<Point> flows = cloud.flow.read();
    for (auto flow = flows.begin(); const Point& here : flow_around(cloud, step_)) *flow++ += sign * here;
    cloud.flow.write(flows);
  };
  add_flow(-1);
  edit.apply("position", cloud.particles, cloud.particles.position, std::identity());
  edit.apply("velocity", cloud.particles, cloud.velocity, std::identity());
  cloud.particles.migrate();
  add_flow(1);
  copied_steps_[kind] = -1;
}

Index Tracers::total() const {
  Index count = 0;
  for (const Cloud& cloud : clouds_) count += cloud.particles.total();
  return count;
}

std::uint64_t Tracers::hash() const {
  std::uint64_t sum = 0;
  for (const Cloud& cloud : clouds_) {
    const std::array<std::vector<Point>, 2> vectors = {cloud.particles.position.read(), cloud.velocity.read()};
    for (std::size_t i = 0; const Index id : cloud.particles.id.read()) {
      sum += hash_item<6>(~static_cast<std::uint64_t>(id), [&](int k) { return bits_of(vectors[k / 3][i][k % 3]); });
      ++i;
    }
  }
  return problem_.ranks().sum(sum);
}

void Tracers::save(CheckpointWriter& writer) const {
  if (!kinds_.empty()) writer.put("tracers.step", std::array{step_});
  for (std::size_t k = 0; k < kinds_.size(); ++k)
    save_particles(writer, fmt::format("tracers.{}", k), clouds_[k].particles);
}

void Tracers::restore(const CheckpointReader& reader) {
  if (!kinds_.empty()) step_ = reader.one<Index>("tracers.step");
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    restore_particles(reader, fmt::format("tracers.{}", k), clouds_[k].particles);
    clouds_[k].particles.migrate();
  }
}

}  // namespace meanfree::fluid
