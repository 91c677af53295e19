#pragma once

#include "meanfree/sph/state.hpp"

namespace meanfree::sph {

/// What kernels report, in a buffer of floats.
enum Tally : std::uint8_t { most_speed_squared, most_acceleration_squared, has_left, tallies };

/// Lets the acceleration act for half a step, and moves the liquid by a whole one.
template <class On>
void move_liquid(On& on, State& state, double step, Buffer<float>& tally);

template <class On>
void find_crowding(On& on, State& state, const Constants& constants);

/// Moves particles out of crowds (Sun et al. 2017), given the longest move of a step. Where the pressure may be
/// negative, they would else stay in rows that the flow tears apart.
template <class On>
void shift_liquid(On& on, State& state, double longest_move);

/// To this time, by a step of this length. With none, their velocities stay.
template <class On>
void move_walls(On& on, State& state, double time, double step);

/// Asks for those past open faces to be removed.
template <class On>
void remove_leavers(On& on, State& state);

/// Give the laws the particles' present numbers, for which the ghosts must be up to date.
template <class On>
void show_liquid(On& on, State& state);

template <class On>
void show_walls(On& on, State& state);

/// Advances the excess over the move that has just been made. `rates` is room to work in.
template <class On>
void compress(On& on, State& state, const Constants& constants, Buffer<float>& rates);

/// Sets the state of the own walls from the liquid.
template <class On>
void follow_liquid(On& on, State& state, const Constants& constants);

/// Sets the accelerations and contacts, and lets the first act for half of the constants' step.
template <class On>
void accelerate(On& on, State& state, const Constants& constants, const Point& gravity, Buffer<float>& tally);

/// For the centres of a list. See `Sample`, `WallSample` and `WallLoad`.
using Sampled = std::array<float, liquid_numbers>;

template <class On>
void sample_liquid(On& on, const pairs::List<float>& list, const Constants& constants, Buffer<Sampled>& results);

template <class On>
void sample_walls(On& on, const pairs::List<float>& list, const Constants& constants,
                  Buffer<std::array<float, 4>>& results);

template <class On>
void find_pushes(On& on, const pairs::List<float>& list, const WallLoad& law, Buffer<std::array<float, 6>>& results);

}  // namespace meanfree::sph
