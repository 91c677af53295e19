// Weakly compressible SPH, as laws between pairs. A particle's *excess* e is its density over that at rest, less 1. Its
// pressure is ρ₀ c² e, and its volume V is 1 / (1 + e) of that at rest. r runs from the other particle to it, and v is
// its velocity less the other's.
//
// Walls are made of particles too, which take their pressure and a mirrored velocity from the liquid (Adami et al.
// 2012).
#pragma once

#include "meanfree/pairs/pair.hpp"
#include "meanfree/sph/physics/kernel.hpp"

namespace meanfree::sph {

/// What laws read of a particle. A wall's velocity is the mirrored one, and only walls have the rest.
enum Number : std::uint8_t {
  velocity = 0,
  excess = 3,
  volume,
  liquid_numbers,
  solid_volume = liquid_numbers,
  solidity,
  true_velocity,
  wall_numbers = true_velocity + 3
};

struct Constants : pairs::Law {
  Kernel kernel;
  float sound_squared;
  float diffusion;            ///< 2 δ h c
  float viscosity;            ///< 2 ν
  float artificial;           ///< α h c
  float softening;            ///< (h / 10)²
  std::array<float, 3> rise;  ///< Of the excess with depth in a liquid at rest: g / c².
  float half_step;

  template <class Value>
  MEANFREE_INLINE Value along_rise(const std::array<Value, 3>& r) const {
    return fma(r[2], Value(rise[2]), fma(r[1], Value(rise[1]), r[0] * Value(rise[0])));
  }
};

template <class A, class B>
MEANFREE_INLINE auto dot_of(const A& a, const B& b) {
  return fma(a[2], b[2], fma(a[1], b[1], a[0] * b[0]));
}

template <class A, class B>
MEANFREE_INLINE auto velocity_between(const A& a, const B& b) {
  return std::array{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

template <class Wall>
MEANFREE_INLINE auto true_velocity_of(const Wall& wall) {
  return std::array{wall[true_velocity], wall[true_velocity + 1], wall[true_velocity + 2]};
}

/// The rate of the excess: continuity, and a diffusion of all but the hydrostatic part (Fourtakas et al. 2019).
///   de/dt = Σ V F (2 δ h c (e' - e + g·r / c²) - (1 + e) v·r)
/// Like the velocities, r is that of half-way through the move that has just been made.
struct Compression : Constants {
  static constexpr int own_values = liquid_numbers;
  static constexpr int results = 1;

  template <class Pair, class Velocity>
  MEANFREE_INLINE auto half_way(const Pair& pair, const Velocity& v) const {
    auto r = pair.apart();
    unroll<0, 3>([&](auto a) { r[a] = fnma(v[a], decltype(pair.unit)(half_step), r[a]); });
    return r;
  }
};

struct LiquidCompression : Compression {
  static constexpr int other_values = liquid_numbers;
  static constexpr bool is_mutual = true;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums, Sums& others) const {
    using Value = decltype(pair.distance_squared);
    const std::array<Value, 3> v = velocity_between(pair.own, pair.other);
    const std::array<Value, 3> r = half_way(pair, v);
    const Value steepness = kernel.steepness(dot_of(r, r));
    const Value parting = dot_of(v, r);
    const Value spreading = Value(diffusion) * (pair.other[excess] - pair.own[excess] + along_rise(r));
    sums[0] = fma(steepness * pair.other[volume], fnma(Value(1) + pair.own[excess], parting, spreading), sums[0]);
    others[0] = fnma(steepness * pair.own[volume], fma(Value(1) + pair.other[excess], parting, spreading), others[0]);
  }
};

struct WallCompression : Compression {
  static constexpr int other_values = wall_numbers;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    const auto v = velocity_between(pair.own, true_velocity_of(pair.other));
    const auto r = half_way(pair, v);
    sums[0] = fnma(kernel.steepness(dot_of(r, r)) * pair.other[solid_volume], dot_of(v, r), sums[0]);
  }
};

/// The push of pressure, of viscosity (Morris et al. 1997) and of artificial viscosity (Monaghan and Gingold 1983). The
/// sum of V F times it, times the particle's own V, is its acceleration.
///   c² (e + e') r - α h c (v·r / r²) r - 2 ν v
/// `sliding` is the v of the last term.
template <class Value, class Velocity>
MEANFREE_INLINE std::array<Value, 3> push(const Constants& constants, Value excesses, const std::array<Value, 3>& r,
                                          Value distance_squared, const Velocity& v,
                                          const std::array<Value, 3>& sliding) {
  const Value approach = dot_of(v, r) / (distance_squared + Value(constants.softening));
  const Value along = fnma(approach, Value(constants.artificial), Value(constants.sound_squared) * excesses);
  const auto component = [&](int a) { return fnma(Value(constants.viscosity), sliding[a], along * r[a]); };
  return {component(0), component(1), component(2)};
}

template <class Value, class Sums>
MEANFREE_INLINE void add_times(Value weight, const std::array<Value, 3>& vector, Sums& sums) {
  unroll<0, 3>([&](auto a) { sums[a] = fma(weight, vector[a], sums[a]); });
}

struct LiquidPush : Constants {
  static constexpr int own_values = liquid_numbers;
  static constexpr int other_values = liquid_numbers;
  static constexpr int results = 3;
  static constexpr bool is_mutual = true;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums, Sums& others) const {
    const auto v = velocity_between(pair.own, pair.other);
    const auto own = push(*this, pair.own[excess] + pair.other[excess], pair.apart(), pair.distance_squared, v, v);
    const auto steepness = kernel.steepness(pair.distance_squared);
    add_times(steepness * pair.other[volume], own, sums);
    add_times(steepness * -pair.own[volume], own, others);
  }
};

/// A particle's velocity less that of the liquid at a wall. Artificial viscosity acts on this, so that it gives the
/// wall no friction.
template <class Liquid, class Wall>
MEANFREE_INLINE auto past_liquid_at(const Liquid& liquid, const Wall& wall) {
  const auto along = [&](int a) { return (liquid[a] - wall[true_velocity + a]) + (wall[a] - wall[true_velocity + a]); };
  return std::array{along(0), along(1), along(2)};
}

/// After the push, it sums how solid the particle's surroundings are, which way that falls, and how fast it grows by
/// the walls' motion.
struct WallPush : Constants {
  static constexpr int own_values = liquid_numbers;
  static constexpr int other_values = wall_numbers;
  static constexpr int results = 8;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    const auto r = pair.apart();
    const auto steepness = kernel.steepness(pair.distance_squared);
    add_times(steepness * pair.other[volume],
              push(*this, pair.own[excess] + pair.other[excess], r, pair.distance_squared,
                   past_liquid_at(pair.own, pair.other), velocity_between(pair.own, pair.other)),
              sums);
    sums[3] = fma(kernel.weight(pair.distance_squared), pair.other[solidity], sums[3]);
    unroll<0, 3>([&](auto a) { sums[4 + a] = fma(steepness * pair.other[solidity], r[a], sums[4 + a]); });
    sums[7] = fma(steepness * pair.other[solidity], dot_of(true_velocity_of(pair.other), r), sums[7]);
  }
};

template <class Value>
MEANFREE_INLINE std::array<Value, 3> cross_of(const std::array<Value, 3>& a, const std::array<Value, 3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The push that a wall's particle gives the liquid, over the mass of a liquid one. Then its moment about the wall's
/// particle, since it acts half-way to the other. The viscosity of `push` moves the liquid rightly, but would take the
/// body's own turn for a stress.
struct WallLoad : Constants {
  static constexpr int own_values = wall_numbers;
  static constexpr int other_values = liquid_numbers;
  static constexpr int results = 6;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    using Value = decltype(pair.distance_squared);
    const auto inwards = pair.apart();
    const std::array<Value, 3> r = {-inwards[0], -inwards[1], -inwards[2]};
    const auto turn = cross_of<Value>({Value(spin[0]), Value(spin[1]), Value(spin[2])}, r);
    const auto own =
        push(*this, pair.own[excess] + pair.other[excess], r, pair.distance_squared,
             past_liquid_at(pair.other, pair.own), velocity_between(velocity_between(pair.other, pair.own), turn));
    const Value weight = kernel.steepness(pair.distance_squared) * pair.own[volume] * pair.other[volume];
    add_times(weight, own, sums);
    const auto moment = cross_of(r, own);
    unroll<0, 3>([&](auto a) { sums[3 + a] = fma(Value(0.5) * weight, moment[a], sums[3 + a]); });
  }

  std::array<float, 3> spin;
};

/// The sums of V W times the velocity, the excess as it would be here at rest, and 1. So the last is how full the
/// surroundings are, and the others over it are means.
struct Sample : Constants {
  static constexpr int other_values = liquid_numbers;
  static constexpr int results = liquid_numbers;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    const auto weight = kernel.weight(pair.distance_squared) * pair.other[volume];
    unroll<0, 3>([&](auto a) { sums[a] = fma(weight, pair.other[a], sums[a]); });
    sums[excess] = fma(weight, pair.other[excess] + along_rise(pair.apart()), sums[excess]);
    sums[volume] = sums[volume] + weight;
  }
};

/// The sums over walls of V W times their velocity, and 1. That is how much of the surroundings is wall: a half on a
/// flat one.
template <bool AtWalls>
struct WallSample : Constants {
  static constexpr int own_values = AtWalls ? wall_numbers : 0;
  static constexpr int other_values = wall_numbers;
  static constexpr int results = 4;
  static constexpr bool meets_itself = true;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    const auto weight = kernel.weight(pair.distance_squared) * pair.other[solid_volume];
    add_times(weight, {pair.other[0], pair.other[1], pair.other[2]}, sums);
    sums[3] = sums[3] + weight;
  }
};

/// The way out of a crowd, which is minus the slope of the sum of V W.
template <bool OfWalls>
struct Crowding : Constants {
  static constexpr int own_values = liquid_numbers;
  static constexpr int other_values = OfWalls ? wall_numbers : liquid_numbers;
  static constexpr int results = 3;

  template <class Pair, class Sums>
  MEANFREE_INLINE void operator()(const Pair& pair, Sums& sums) const {
    add_times(kernel.steepness(pair.distance_squared) * pair.other[volume], pair.apart(), sums);
  }
};

}  // namespace meanfree::sph
