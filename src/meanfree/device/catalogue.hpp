// Finding and opening devices.
#pragma once

#include <vector>

#include "meanfree/device/device.hpp"

namespace meanfree {

/// The devices of one kind, or the reason why there are none.
struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::string absence;
};

DeviceList list_devices(DeviceKind kind);

/// For a name such as "cuda" or "opencl:1", with the memory that is free now. Throws an InputError that says why, if
/// it cannot be used. Without a number, the ranks on a machine take its GPUs in turn.
DeviceInfo find_device(const std::string& name);

std::unique_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace meanfree
