#pragma once

#include <cstdint>
#include <optional>

#include "meanfree/fluid/physics/methods.hpp"
#include "meanfree/grid/grid.hpp"
#include "meanfree/run/clock.hpp"

namespace meanfree::fluid {

enum class Precision : std::uint8_t { float16, float32, float64 };

/// In rising order of precedence, for a link that passes through the edge between two faces.
enum class FaceKind : std::uint8_t { periodic, slip, outlet, wall, moving_wall, inlet };

inline const Words collision_names = {"bgk", "trt", "cumulant"};
inline const Words precision_names = {"float16", "float32", "float64"};

constexpr int bytes_of(Precision precision) { return 2 << static_cast<int>(precision); }

/// The most that `mach` may be.
inline constexpr double largest_mach = 0.5;

/// Above this Mach number the lattice no longer describes a fluid, and a run stops.
inline constexpr double mach_limit = 0.65;

/// A formula, with the start of a message about it: "case.toml:12: initial.pressure".
template <class F>
struct Given {
  F formula;
  std::string origin;
};

struct Face {
  FaceKind kind = FaceKind::periodic;
  Given<VectorFormula> velocity;
  Given<Formula> pressure;
  std::optional<bool> absorb;

  bool moves() const { return kind == FaceKind::moving_wall || kind == FaceKind::inlet; }
};

/// A fluid case as the user gave it, in SI units. What is not set here is chosen by `choose_model`.
struct Settings {
  explicit Settings(const Value& root);

  Grid grid;
  TimeSettings time;
  std::string domain_place;
  std::vector<Face> faces;

  double viscosity = 0;
  double density = 0;
  Given<VectorFormula> acceleration;
  Given<VectorFormula> initial_velocity;
  std::optional<Given<Formula>> initial_pressure;

  /// A constant acceleration along a closed axis moves nothing, so the lattice never sees it. It is taken out of
  /// `acceleration`, its pressure out of the pressures here, and the outputs add that pressure again.
  Point hydrostatic_gradient;

  std::optional<int> velocities;
  std::optional<Collision> collision;
  std::optional<bool> eddies;
  double smagorinsky_constant = 0.1;
  bool curved_walls = true;
  Precision precision = Precision::float32;
  std::optional<double> speed;
  double mach = 0.1;

  Index count(FaceKind kind) const { return std::ranges::count(faces, kind, &Face::kind); }

  /// Whether a uniform force can drive fluid through both faces of an axis.
  bool is_open_along(int axis) const {
    const auto is_outlet = [&](bool upper) { return faces[face_of(axis, upper)].kind == FaceKind::outlet; };
    return grid.periodic[axis] || (is_outlet(false) && is_outlet(true));
  }

  double hydrostatic_pressure(const Point& position) const {
    return dot(hydrostatic_gradient, position - grid.box().center());
  }

 private:
  void read_fluid(const Value& table);
  void read_boundary(const Value& table);
  void split_off_hydrostatics();
};

}  // namespace meanfree::fluid
