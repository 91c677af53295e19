#pragma once

#include <array>

namespace meanfree::md {

/// With the constants of LAMMPS, so that results agree with it digit for digit.
struct Units {
  const char* name;
  const char* length;
  const char* time;
  const char* energy;
  const char* temperature;
  const char* pressure_name;
  double boltzmann;       ///< Energy over temperature.
  double kinetic;         ///< The energy of a mass times a speed squared.
  double pressure;        ///< Of an energy per volume.
  double speed_from_ase;  ///< One of ASE's, which is the root of an electronvolt per dalton.
  double electronvolt;    ///< Or 0 if there is none.
};

inline constexpr std::array<Units, 3> unit_systems = {
    {{"lj", "σ", "τ", "ε", "ε/k", "ε/σ³", 1, 1, 1, 1, 0},
     {"metal", "Å", "ps", "eV", "K", "bar", 8.617343e-5, 1.0364269e-4, 1.6021765e6, 98.22694788, 1},
     {"real", "Å", "fs", "kcal/mol", "K", "atm", 0.0019872067, 48.88821291 * 48.88821291, 68568.415, 0.09822694788,
      23.060549}}};

}  // namespace meanfree::md
