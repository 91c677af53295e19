// A plasma case as it was given, in SI units.
#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/plasma/laser.hpp"
#include "meanfree/plasma/physics/maxwell.hpp"
#include "meanfree/plasma/physics/pushers.hpp"
#include "meanfree/plasma/species.hpp"
#include "meanfree/run/clock.hpp"

namespace meanfree::plasma {

enum class FaceKind : std::uint8_t { periodic, absorbing, conductor };

inline const Words face_kind_names = {"periodic", "absorbing", "conductor"};
inline const Words pusher_names = {"boris", "vay"};
inline const Words field_solver_names = {"yee", "ckc"};
inline const Words precision_names = {"float32", "float64"};

/// E and B, as `[initial]` or `[external]` gives them.
struct GivenFields {
  std::array<Formula, field_components> components;
  std::string origin;

  Variables uses() const;
  bool is_zero() const { return std::ranges::all_of(components, &Formula::is_zero); }
};

struct Settings {
  explicit Settings(const Value& root);

  Space space;  ///< The domain at the start.
  std::string domain_origin;
  TimeSettings time;
  std::array<FaceKind, 6> faces{};
  int order = 2;
  Pusher pusher = Pusher::boris;
  bool is_ckc = false;
  double courant = 0.95;
  int smoothing = 0;
  bool is_double = false;
  bool has_background = false;
  std::uint64_t seed = 0;
  GivenFields initial;
  GivenFields external;
  Window window;
  std::vector<Species> species;
  std::vector<Laser> lasers;
};

}  // namespace meanfree::plasma
