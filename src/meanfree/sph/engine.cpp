#include "meanfree/sph/engine.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/io/checkpoint_parts.hpp"

namespace meanfree::sph {
namespace {

/// δ, of the density's diffusion.
constexpr double diffusion = 0.1;

/// How solid a thick wall is at its first particles.
constexpr float first_layer = 0.7F;

}  // namespace

State::State(const Problem& problem, Device& device)
    : problem(problem),
      domain(device, problem.ranks, problem.space()),
      liquid(domain, "liquid"),
      velocity(liquid.add_property<Point>("velocity")),
      excess(liquid.add_property<float>("excess")),
      acceleration(liquid.add_property<Vec<float>>("acceleration")),
      contact(liquid.add_property<Vec<float>>("contact")),
      crowding(problem.census.is_full ? std::optional(liquid.add_property<Vec<float>>("crowding")) : std::nullopt),
      source(liquid.add_property<std::int32_t>("source")),
      walls(domain, "walls"),
      wall_volume(walls.add_property<float>("volume")),
      wall_solidity(walls.add_property<float>("solidity")),
      body(walls.add_property<std::int32_t>("body")),
      wall_state(walls.add_property<Vec<float, 4>>("state")),
      moving(problem.settings.has_motion() ? std::optional<MovingWalls>(std::in_place, walls, liquid) : std::nullopt),
      dampings(device, "dampings", 0),
      pairs(liquid, problem.reach),
      wall_cloud(device, pairs.cloud.frame),
      walls_near_liquid(pairs.cloud, wall_cloud),
      liquid_near_walls(wall_cloud, pairs.cloud) {}

Constants State::constants(double time, double step) const {
  const Settings& settings = problem.settings;
  const double h = settings.smoothing_length;
  const double c = problem.sound_speed;
  const auto single = [](double value) { return static_cast<float>(value); };
  return {{},
          {h, settings.spacings(settings.spacing), settings.space.dimensions},
          single(c * c),
          single(2 * diffusion * h * c),
          single(2 * settings.viscosity),
          single(problem.artificial_viscosity * h * c),
          single(0.01 * h * h),
          Vec<float>(settings.weight_at(time) / (c * c)),
          single(step / 2)};
}

Engine::Engine(const Problem& problem, Device& device)
    : state(problem, device),
      device_(device),
      ranks_(problem.ranks),
      tally_(device, "tallies", tallies),
      rates_(device, "rates of the density", 0) {
  state.pairs.after_listing = [this] {
    list_walls();
    const Settings& settings = state.problem.settings;
    if (settings.damping) state.dampings = {device_, "dampings", dampings_at(settings, state.liquid.position.read())};
  };
}

void Engine::create_liquid(std::span<const LiquidSite> sites) {
  const Settings& settings = state.problem.settings;
  const Point weight = settings.weight_at(0);
  const std::vector<double> depths =
      weight == Point{} ? std::vector<double>(sites.size()) : depths_of(settings, sites, -weight / norm(weight));
  std::vector<Point> positions;
  std::vector<float> excesses;
  std::vector<std::int32_t> sources;
  for (const LiquidSite& site : sites) {
    excesses.push_back(static_cast<float>(
        std::expm1(norm(weight) * depths[positions.size()] / std::pow(state.problem.sound_speed, 2))));
    positions.push_back(site.position);
    sources.push_back(site.liquid);
  }
  state.liquid.add(std::ssize(sites));
  state.liquid.position.write(positions);
  state.velocity.write(velocities_of(settings, sites));
  state.excess.write(excesses);
  state.source.write(sources);
}

void Engine::create_walls(std::span<const WallSite> sites) {
  const auto write = [&]<class T>(const Property<T>& property, T WallSite::* member) {
    std::vector<T> values(sites.size());
    std::ranges::transform(sites, values.begin(), member);
    property.write(values);
  };
  state.walls.add(std::ssize(sites));
  write(state.walls.position, &WallSite::position);
  write(state.wall_volume, &WallSite::volume);
  write(state.body, &WallSite::body);
  if (state.moving) write(state.moving->start, &WallSite::position);
}

void Engine::start(const Sites& sites) {
  create_liquid(sites.liquid);
  create_walls(sites.walls);
  state.pairs.update({state.velocity, state.excess});
  weigh_walls();
  find_forces(0, 0);
}

Properties Engine::wall_properties() const {
  Properties all = {state.wall_volume, state.wall_solidity, state.wall_state};
  if (state.moving) all.emplace_back(state.moving->velocity);
  return all;
}

/// Walls at rest are only sorted anew if the ranks get new shares.
void Engine::list_walls() {
  if (state.moving || wall_version_ != state.walls.version()) {
    state.walls.get_ghosts(state.problem.reach.listed(), wall_properties());
    state.wall_cloud.sort(pairs::points_of<float>(state.walls));
    visit_back_end(device_, [&](auto& on) { show_walls(on, state); });
    wall_version_ = state.walls.version();
  }
  if (state.moving) {
    state.moving->origin.column->copy(0, *state.walls.position.column, {0, state.walls.owned()});
    state.moving->listing_time = time_;
  }
  state.walls_near_liquid.build();
  state.liquid_near_walls.build();
}

/// Moves them to the present time, and tells whether they must be listed anew.
bool Engine::follow_walls(double step) {
  if (!state.moving) return false;
  visit_back_end(device_, [&](auto& on) { move_walls(on, state, time_, step); });
  state.walls.refresh_ghosts({state.moving->velocity});
  visit_back_end(device_, [&](auto& on) { show_walls(on, state); });
  const auto points = pairs::points_of<float>(state.walls);
  wall_move_ = state.wall_cloud.update(points);
  const double way =
      state.wall_cloud.longest_way(points, std::get<Buffer<double>>(state.moving->origin.column->numbers));
  return ranks_.any(2 * way > state.problem.reach.skin());
}

void Engine::follow_lists() {
  for (pairs::List<float>* list : {&state.walls_near_liquid, &state.liquid_near_walls})
    list->follow(std::max(state.pairs.last_move(), wall_move_));
}

void Engine::weigh_walls() {
  pairs::List<float> list(state.wall_cloud, state.wall_cloud);
  list.build();
  Buffer<std::array<float, 4>> shares(device_, "solid shares", 0);
  visit_back_end(device_, [&](auto& on) { sample_walls(on, list, state.constants(0), shares); });
  std::vector<float> solidities = state.wall_volume.read();
  for (std::size_t i = 0; const auto& sums : shares.read({0, state.walls.owned()}))
    solidities[i++] *= std::max(first_layer / sums[3], 1.0F);
  state.wall_solidity.write(solidities);
  state.walls.refresh_ghosts({state.wall_solidity});
}

void Engine::save(CheckpointWriter& writer) {
  save_cuts(writer, state.domain);
  save_particles(writer, "sph.liquid", state.liquid);
  save_particles(writer, "sph.walls", state.walls);
  writer.put("sph.most", most_);
  if (state.moving) writer.put("sph.listing_time", std::array{state.moving->listing_time});
}

void Engine::restore(const CheckpointReader& reader) {
  restore_cuts(reader, state.domain);
  restore_particles(reader, "sph.liquid", state.liquid);
  restore_particles(reader, "sph.walls", state.walls);
  std::ranges::copy(reader.get<double>("sph.most", 2), most_.begin());
  if (state.moving) {
    time_ = reader.one<double>("sph.listing_time");
    state.walls.position.write(state.moving->origin.read());
  }
  state.pairs.resume({state.velocity, state.excess});
  time_ = reader.one<double>("time");
  follow_walls(0);
  follow_lists();
}

void Engine::advance(double time, double step) {
  tally_.fill(0);
  visit_back_end(device_, [&](auto& on) {
    shift_liquid(on, state, step * most_speed());
    move_liquid(on, state, step, tally_);
  });
  if (std::ranges::count(state.problem.settings.faces, FaceKind::open) > 0 &&
      ranks_.any(tally_.read(tally_.all())[has_left] > 0)) {
    visit_back_end(device_, [&](auto& on) { remove_leavers(on, state); });
    state.liquid.commit();
  }
  time_ = time;
  if (!state.pairs.update({state.velocity, state.excess}, follow_walls(step))) follow_lists();
  visit_back_end(device_, [&](auto& on) {
    show_liquid(on, state);
    compress(on, state, state.constants(time, step), rates_);
  });
  find_forces(time, step);
}

void Engine::follow_edit() {
  state.pairs.update({state.velocity, state.excess}, true);
  find_forces(time_, 0);
}

void Engine::show(double time) {
  state.liquid.refresh_ghosts({state.velocity, state.excess});
  visit_back_end(device_, [&](auto& on) {
    show_liquid(on, state);
    follow_liquid(on, state, state.constants(time));
    state.walls.refresh_ghosts({state.wall_state});
    show_walls(on, state);
  });
}

void Engine::find_forces(double time, double step) {
  show(time);
  tally_.fill(0);
  visit_back_end(device_, [&](auto& on) {
    accelerate(on, state, state.constants(time, step), state.problem.settings.gravity_at(time), tally_);
    find_crowding(on, state, state.constants(time, step));
  });
  const std::vector<float> own = tally_.read(tally_.all());
  most_ = {own[most_speed_squared] < 1e30F ? std::sqrt(own[most_speed_squared]) : Box::infinity,
           std::sqrt(own[most_acceleration_squared])};
  ranks_.combine(std::span<double>(most_), [](double a, double b) { return std::max(a, b); });
}

}  // namespace meanfree::sph
