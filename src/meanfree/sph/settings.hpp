// An SPH case as it was given, in SI units.
#pragma once

#include "meanfree/geometry/material_map.hpp"
#include "meanfree/run/clock.hpp"
#include "meanfree/sph/motion.hpp"

namespace meanfree::sph {

enum class FaceKind : std::uint8_t { periodic, wall, open };

struct Liquid {
  Body region;
  VectorFormula velocity;
  std::string origin;
};

struct Settings {
  explicit Settings(const Value& root);

  double lattice_cells() const;

  Point gravity_at(double time) const {
    return Point::from([&](int a) { return gravity[a]({}, time); });
  }

  /// Its part along the axes that are not periodic, which the pressure can balance.
  Point weight_at(double time) const;

  /// The lattice's spacing along each axis. It is stretched to fit between periodic faces and upright walls, where a
  /// gap would stir the liquid or thin it.
  Point spacings(double nominal) const;

  double particle_volume() const {
    const Point each = spacings(spacing);
    return each[0] * each[1] * (space.dimensions == 3 ? each[2] : 1);
  }

  bool has_motion() const { return std::ranges::any_of(motions, &std::optional<Motion>::has_value); }

  Space space;  ///< With no cells.
  std::string origin;
  TimeSettings time;
  std::array<FaceKind, 6> faces{};
  double spacing;
  double density;
  double viscosity;
  VectorFormula gravity;
  double smoothing_length;
  std::optional<double> sound_speed;
  std::optional<double> artificial_viscosity;
  std::optional<Formula> damping;
  std::vector<Body> bodies;
  std::vector<std::optional<Motion>> motions;  ///< By body.
  std::vector<Liquid> liquids;
};

}  // namespace meanfree::sph
