#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "meanfree/base/vec.hpp"
#include "meanfree/device/device_info.hpp"

namespace meanfree {

inline constexpr const char* summary_file = "summary.json";

/// How a run ended.
struct Summary {
  std::string status;
  std::string error;
  std::optional<bool> is_steady;
  Index first_step = 0;  ///< Where a resumed run began.
  Index steps = 0;
  double time = 0;
  std::string moment;  ///< That as text.
  double time_step = 0;
  Index cells = 0;
  Index particles = 0;
  int ranks = 1;
  DeviceInfo device;
  double loop_seconds = 0;
  std::uint64_t state_hash = 0;
  double updates = 0;  ///< Of cells, or of particles.

  /// Millions of those per second.
  double rate() const { return loop_seconds > 0 ? 1e-6 * updates / loop_seconds : 0; }
};

std::string to_json(const Summary& summary);

}  // namespace meanfree
