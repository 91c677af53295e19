#pragma once

#include <string>

#include "meanfree/base/vec.hpp"

namespace meanfree::plasma {

/// The `[window]` table.
struct Window {
  int axis = -1;     ///< If there is none.
  double speed = 0;  ///< In cells per second, and negative towards the lower face.
  double start = 0;
  std::string origin;

  bool exists() const { return axis >= 0; }

  /// In cells, with no sign.
  double travel_at(double time) const { return std::abs(speed) * std::max(time - start, 0.0) + 1e-6; }

  /// In whole cells, with a sign.
  Index shift_at(double time) const {
    const auto cells = static_cast<Index>(std::floor(travel_at(time)));
    return speed < 0 ? -cells : cells;
  }
};

}  // namespace meanfree::plasma
