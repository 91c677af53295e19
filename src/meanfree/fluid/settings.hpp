#pragma once

#include <cstdint>
#include <optional>

#include "meanfree/grid/grid.hpp"
#include "meanfree/run/clock.hpp"

namespace meanfree::fluid {

enum class Collision : std::uint8_t { bgk, trt, cumulant };
enum class Precision : std::uint8_t { float16, float32, float64 };

/// In rising order of precedence, for a link that passes through the edge between two faces.
enum class FaceKind : std::uint8_t { periodic, slip, outlet, wall, moving_wall, inlet };

inline const Words collision_names = {"bgk", "trt", "cumulant"};
inline const Words precision_names = {"float16", "float32", "float64"};

constexpr int bytes_of(Precision precision) { return 2 << static_cast<int>(precision); }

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

  std::optional<int> velocities;
  std::optional<Collision> collision;
  std::optional<bool> eddies;
  double smagorinsky_constant = 0.1;
  bool curved_walls = true;
  Precision precision = Precision::float32;
  std::optional<double> speed;
  double mach = 0.1;

  bool has(FaceKind kind) const { return std::ranges::count(faces, kind, &Face::kind) > 0; }

 private:
  void read_fluid(const Value& table);
  void read_boundary(const Value& table);
};

}  // namespace meanfree::fluid
