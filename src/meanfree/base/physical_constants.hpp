// CODATA 2022, in SI units.
#pragma once

namespace meanfree::si {

inline constexpr double light_speed = 299792458.0;
inline constexpr double elementary_charge = 1.602176634e-19;
inline constexpr double electron_mass = 9.1093837139e-31;
inline constexpr double proton_mass = 1.67262192595e-27;
inline constexpr double permittivity = 8.8541878188e-12;
inline constexpr double permeability = 1.25663706127e-6;
inline constexpr double boltzmann_constant = 1.380649e-23;

}  // namespace meanfree::si
