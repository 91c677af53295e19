#pragma once

#include <cstdint>
#include <optional>

#include "meanfree/fluid/physics/methods.hpp"
#include "meanfree/fluid/section.hpp"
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

/// An inlet or an outlet on a disc anywhere in the domain. An inlet's velocity is the mean over its section.
struct Opening {
  Face face;
  Disc disc;
  Formula flow_rate;
  std::string name;
  std::string origin;
  Section section;
};

/// A *boundary* is a face or an opening. Faces keep their numbers, and openings count from this one.
inline constexpr int first_opening = 6;

/// A fluid case as the user gave it, in SI units. What is not set here is chosen by `choose_model`.
struct Settings {
  explicit Settings(const Value& root);

  Grid grid;
  TimeSettings time;
  std::string domain_place;
  std::vector<Face> faces;
  std::vector<Opening> openings;
  std::vector<Given<VectorFormula>> surface_velocities;  ///< Of each body.
  Index mean_fields = 0;  ///< How many different times the outputs of fields average from.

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

  /// Fits the openings to the bodies, and returns those with a sheet for each opening after them.
  std::vector<Body> cap(std::vector<Body> bodies);

  std::vector<int> boundaries() const;
  const Opening& opening(int number) const { return openings[number - first_opening]; }
  const Face& boundary(int number) const { return number < first_opening ? faces[number] : opening(number).face; }
  Point outward(int number) const {
    return number < first_opening ? Point(outward_of(number)) : -opening(number).disc.normal;
  }
  std::string name_of(int number) const;

  /// How far the fluid reaches from a boundary, roughly.
  double length_from(int number) const;

  /// The opening that a material is the sheet of, or -1 for a body.
  int boundary_of(int material) const {
    const auto past_bodies = static_cast<int>(material - 1 - std::ssize(surface_velocities));
    return past_bodies < 0 ? -1 : first_opening + past_bodies;
  }

  /// Among all boundaries.
  Index count(FaceKind kind) const {
    return std::ranges::count(boundaries(), kind, [&](int number) { return boundary(number).kind; });
  }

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
