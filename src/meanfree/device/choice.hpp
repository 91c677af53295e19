#pragma once

#include <functional>
#include <optional>

#include "meanfree/device/device_info.hpp"

namespace meanfree {

/// The device that the user named, if any.
using WantedDevice = std::optional<DeviceInfo>;

struct DeviceChoice {
  DeviceInfo device;
  std::string reason;  ///< Empty if there was no choice to make.
};

/// What a solver tells of a case, for the choice of a device.
struct Demand {
  double cpu_step_seconds;  ///< A rough guess will do.
  double steps;

  /// The message that refuses the case on a device, or nothing. The last call is for the chosen device.
  std::function<std::string(const DeviceInfo&)> objection;
};

/// The wanted device, or else the fastest that can run the case. Throws an InputError with the objection, if none can.
DeviceChoice choose_device(const WantedDevice& wanted, const Demand& demand);

/// For work of unknown size, with kernels of its own: a CUDA GPU if one can be used, and else the CPU.
DeviceInfo default_device_for_kernels();

/// The device with the most memory among those that may be chosen. If `bytes` fit the CPU, it looks no further.
DeviceInfo roomiest_device(const WantedDevice& wanted, double bytes);

}  // namespace meanfree
