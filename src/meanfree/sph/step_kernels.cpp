#include "meanfree/pairs/sum.hpp"
#include "meanfree/sph/kernels.hpp"

namespace meanfree::sph {

/// A particle whose surroundings are more solid than this touches the wall: a fifth of a spacing before a flat one.
/// Pressure keeps the liquid further off, so this only stops drops and films, which have none.
constexpr float touching = 0.42F;

/// Without motion these stand in, and are never read.
inline const Property<Vec<float>>& wall_velocities(const State& state) {
  return state.moving ? state.moving->velocity : state.acceleration;
}

inline const Property<float>& contact_speeds(const State& state) {
  return state.moving ? state.moving->contact_speed : state.excess;
}

/// The domain's faces of one kind. The others lie at infinity.
inline Box faces_of(const Settings& settings, FaceKind kind) {
  Box box = Box::everywhere();
  for (int a = 0; a < settings.space.dimensions; ++a) {
    if (settings.faces[face_of(a, false)] == kind) box.lower[a] = settings.space.lower[a];
    if (settings.faces[face_of(a, true)] == kind) box.upper[a] = settings.space.lower[a] + settings.space.size[a];
  }
  return box;
}

MEANFREE_INLINE bool is_past(const Box& box, const Point& position) {
  bool past = false;
  unroll<0, 3>([&](auto a) { past = past || position[a] < box.lower[a] || position[a] > box.upper[a]; });
  return past;
}

template <class On>
void move_liquid(On& on, State& state, double step, Buffer<float>& tally_buffer) {
  const auto positions = state.liquid.position.view(on);
  const auto velocities = state.velocity.view(on);
  const auto accelerations = state.acceleration.view(on);
  const auto contacts = state.contact.view(on);
  const auto speeds = contact_speeds(state).view(on);
  const bool walls_move = state.moving.has_value();
  const View<On, const float> dampings(state.dampings);
  const View<On, float> tally(tally_buffer);
  const Box open = faces_of(state.problem.settings, FaceKind::open);
  const Box closed = faces_of(state.problem.settings, FaceKind::wall);
  for_each(on, "move", state.liquid, [=] MEANFREE_LAMBDA(Index i) {
    const Point contact(contacts.get(i));
    Point velocity = velocities.get(i) + 0.5 * step * Point(accelerations.get(i));
    if (dampings.size() > 0) velocity = velocity / (1 + step * dampings[i]);
    velocity -= std::min(dot(velocity, contact) - (walls_move ? speeds.get(i) : 0), 0.0) * contact;
    Point position = positions.get(i) + step * velocity;
    for (int a = 0; a < 3; ++a) position[a] = std::clamp(position[a], closed.lower[a], closed.upper[a]);
    velocities.set(i, velocity);
    positions.set(i, position);
    if (is_past(open, position)) tally.atomic_max(has_left, 1);
  });
}

template <class On>
void remove_leavers(On& on, State& state) {
  const auto positions = state.liquid.position.view(on);
  const auto changes = state.liquid.changes(on);
  const Box open = faces_of(state.problem.settings, FaceKind::open);
  for_each(on, "remove", state.liquid, [=] MEANFREE_LAMBDA(Index i) {
    if (is_past(open, positions.get(i))) changes.remove(i);
  });
}

template <class On>
struct LiquidNumbers {
  ItemView<On, Point> velocities;
  ItemView<On, float> excesses;

  MEANFREE_INLINE std::array<float, liquid_numbers> operator()(Index i) const {
    const Vec<float> v(velocities.get(i));
    return {v[0], v[1], v[2], excesses.get(i), 1 / (1 + excesses.get(i))};
  }
};

template <class On>
void show_liquid(On& on, State& state) {
  pairs::set_values<liquid_numbers>(on, state.pairs.cloud,
                                    LiquidNumbers<On>{state.velocity.view(on), state.excess.view(on)});
}

template <class On>
struct WallNumbers {
  ItemView<On, Vec<float, 4>> states;
  ItemView<On, float> volumes;
  ItemView<On, float> solidities;
  ItemView<On, Vec<float>> velocities;
  bool move;

  MEANFREE_INLINE std::array<float, wall_numbers> operator()(Index i) const {
    const Vec<float, 4> own = states.get(i);
    const Vec<float> v = move ? velocities.get(i) : Vec<float>();
    return {own[0], own[1], own[2], own[excess], volumes.get(i) / (1 + own[excess]), volumes.get(i), solidities.get(i),
            v[0],   v[1],   v[2]};
  }
};

template <class On>
void show_walls(On& on, State& state) {
  pairs::set_values<wall_numbers>(
      on, state.wall_cloud,
      WallNumbers<On>{state.wall_state.view(on), state.wall_volume.view(on), state.wall_solidity.view(on),
                      wall_velocities(state).view(on), state.moving.has_value()});
}

template <class On>
struct TakeRate {
  View<On, float> rates;
  ItemView<On, float> excesses;
  float step;
  bool is_last;

  MEANFREE_INLINE void operator()(Index i, const std::array<float, 1>& rate) const {
    is_last ? excesses.set(i, excesses.get(i) + step * (rates.get(i) + rate[0])) : rates.set(i, rate[0]);
  }
};

template <class On>
void compress(On& on, State& state, const Constants& constants, Buffer<float>& rates) {
  reserve(rates, state.liquid.owned());
  const auto take = [&](bool is_last) {
    return TakeRate<On>{rates, state.excess.view(on), 2 * constants.half_step, is_last};
  };
  pairs::sum_pairs(on, "density by walls", state.walls_near_liquid, WallCompression{{constants}}, take(false));
  pairs::sum_pairs(on, "density", state.pairs.list, LiquidCompression{{constants}}, take(true));
}

template <class On>
struct TakeWallState {
  ItemView<On, Vec<float, 4>> states;
  ItemView<On, Vec<float>> velocities;
  bool move;
  float least_excess;

  MEANFREE_INLINE void operator()(Index i, const Sampled& sums) const {
    const float share = sums[volume] > 1e-12F ? 1 / sums[volume] : 0;
    const Vec<float> own = move ? velocities.get(i) : Vec<float>();
    states.set(i, Vec<float, 4>::from([&](int n) {
                 return n < excess ? 2 * own[n] - share * sums[n] : std::max(share * sums[excess], least_excess);
               }));
  }
};

template <class On>
void follow_liquid(On& on, State& state, const Constants& constants) {
  // Where there is air, a wall that pulled would make the liquid stick to it.
  pairs::sum_pairs(on, "walls", state.liquid_near_walls, Sample{constants},
                   TakeWallState<On>{state.wall_state.view(on), wall_velocities(state).view(on),
                                     state.moving.has_value(), state.problem.census.is_full ? -0.5F : 0});
}

template <class On>
struct TakeWallPush {
  ItemView<On, Vec<float>> accelerations;
  ItemView<On, Vec<float>> contacts;
  ItemView<On, float> speeds;
  bool walls_move;

  MEANFREE_INLINE void operator()(Index i, const std::array<float, WallPush::results>& sums) const {
    const Vec<float> away(sums[4], sums[5], sums[6]);
    const float share = sums[3] > touching && dot(away, away) > 0 ? 1 / std::sqrt(dot(away, away)) : 0;
    accelerations.set(i, {sums[0], sums[1], sums[2]});
    contacts.set(i, share * away);
    if (walls_move) speeds.set(i, share * sums[7]);
  }
};

template <class On>
struct TakePush {
  ItemView<On, float> excesses;
  ItemView<On, Vec<float>> accelerations;
  ItemView<On, Point> velocities;
  View<On, float> tally;
  Vec<float> gravity;
  double half_step;

  MEANFREE_INLINE void operator()(Index i, const std::array<float, 3>& sums) const {
    const Vec<float> acceleration =
        gravity + (accelerations.get(i) + Vec<float>(sums[0], sums[1], sums[2])) * (1 / (1 + excesses.get(i)));
    const Point velocity = velocities.get(i) + half_step * Point(acceleration);
    accelerations.set(i, acceleration);
    velocities.set(i, velocity);
    const auto speed = static_cast<float>(dot(velocity, velocity));
    tally.atomic_max(most_speed_squared, speed < 1e30F && excesses.get(i) > -0.9F ? speed : 1e30F);
    tally.atomic_max(most_acceleration_squared, dot(acceleration, acceleration));
  }
};

template <class On>
void accelerate(On& on, State& state, const Constants& constants, const Point& gravity, Buffer<float>& tally) {
  pairs::sum_pairs(on, "forces of walls", state.walls_near_liquid, WallPush{constants},
                   TakeWallPush<On>{state.acceleration.view(on), state.contact.view(on), contact_speeds(state).view(on),
                                    state.moving.has_value()});
  pairs::sum_pairs(on, "forces", state.pairs.list, LiquidPush{constants},
                   TakePush<On>{state.excess.view(on), state.acceleration.view(on), state.velocity.view(on), tally,
                                Vec<float>(gravity), constants.half_step});
}

MEANFREE_INSTANTIATE(move_liquid);
MEANFREE_INSTANTIATE(remove_leavers);
MEANFREE_INSTANTIATE(show_liquid);
MEANFREE_INSTANTIATE(show_walls);
MEANFREE_INSTANTIATE(compress);
MEANFREE_INSTANTIATE(follow_liquid);
MEANFREE_INSTANTIATE(accelerate);

}  // namespace meanfree::sph
