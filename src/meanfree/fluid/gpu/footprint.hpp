#pragma once

#include "meanfree/fluid/problem.hpp"

namespace meanfree::fluid::gpu {

/// The bytes that a GPU's engine will take, or a little more, without the time and memory of building its tables.
struct Footprint {
  Footprint(const Problem& problem, DeviceKind kind);

  double on_device;
  double on_host;  ///< Beside the problem's own.
};

}  // namespace meanfree::fluid::gpu
