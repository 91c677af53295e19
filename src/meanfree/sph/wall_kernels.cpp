#include "meanfree/sph/kernels.hpp"

namespace meanfree::sph {

template <class On>
void move_walls(On& on, State& state, double time, double step) {
  if (!state.moving) return;
  const Settings& settings = state.problem.settings;
  const MovingWalls& moving = *state.moving;
  std::vector<std::array<Pose, 3>> all = {{}};
  for (const std::optional<Motion>& motion : settings.motions)
    all.push_back(motion ? std::array{motion->at(moving.listing_time), motion->at(time - step), motion->at(time)}
                         : all[0]);
  const Buffer<std::array<Pose, 3>> pose_buffer(on, "poses", all);
  // What leaves the domain waits where no liquid reaches it.
  Box room = Box::everywhere();
  for (int a = 0; a < settings.space.dimensions; ++a) {
    if (settings.space.periodic[a]) continue;
    room.lower[a] = settings.space.lower[a] - state.problem.reach.listed();
    room.upper[a] = settings.space.lower[a] + settings.space.size[a] + state.problem.reach.listed();
  }
  const View<On, const std::array<Pose, 3>> poses(pose_buffer);
  const auto bodies = state.body.view(on);
  const auto starts = moving.start.view(on);
  const auto origins = moving.origin.view(on);
  const auto velocities = moving.velocity.view(on);
  const auto positions = state.walls.position.view(on);
  for_each(on, "move walls", state.walls, [=] MEANFREE_LAMBDA(Index i) {
    const std::array<Pose, 3>& own = poses[bodies.get(i) + 1];
    const Point start = starts.get(i);
    const Point listed = own[0](start);
    const Point now = own[2](start);
    Point way;
    for (int a = 0; a < 3; ++a)
      way[a] = std::clamp(now[a], room.lower[a], room.upper[a]) - std::clamp(listed[a], room.lower[a], room.upper[a]);
    positions.set(i, origins.get(i) + way);
    if (step > 0) velocities.set(i, Vec<float>((now - own[1](start)) / step));
  });
  on.wait();
}

MEANFREE_INSTANTIATE(move_walls);

}  // namespace meanfree::sph
