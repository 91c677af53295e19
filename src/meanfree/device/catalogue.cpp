#include "meanfree/device/catalogue.hpp"

#include <fmt/format.h>

#include <charconv>

#include "meanfree/base/text.hpp"
#include "meanfree/device/back_ends.hpp"

namespace meanfree {
namespace {

std::vector<DeviceInfo> find_devices(DeviceKind kind) {
  if (kind == DeviceKind::cpu) return {cpu::describe()};
  if (kind == DeviceKind::checked) return {checked::describe()};
  if constexpr (Cuda::is_built) {
    if (kind == DeviceKind::cuda) return cuda::find_devices();
  }
  if constexpr (OpenCl::is_built) {
    if (kind == DeviceKind::opencl) return opencl::find_devices();
  }
  throw InputError("this program was built without it; see docs/install.md");
}

}  // namespace

DeviceList list_devices(DeviceKind kind) {
  try {
    return {find_devices(kind)};
  } catch (const std::runtime_error& error) {
    return {.absence = error.what()};
  }
}

DeviceInfo find_device(const std::string& name) {
  try {
    const std::size_t colon = std::min(name.find(':'), name.size());
    const Words kinds(device_kind_names.begin(), device_kind_names.end());
    const auto kind = std::ranges::find(kinds, lower_case(name.substr(0, colon)));
    if (kind == kinds.end()) throw InputError(fmt::format("there is no such device; use {}", alternatives(kinds)));
    const std::vector<DeviceInfo> devices = find_devices(static_cast<DeviceKind>(kind - kinds.begin()));

    const cpu::MachineShare& share = cpu::machine_share();
    const std::string digits = colon < name.size()
                                   ? name.substr(colon + 1)
                                   : std::to_string(share.number % std::max<std::size_t>(devices.size(), 1));
    std::size_t number = devices.size();
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr != digits.data() + digits.size() ||
        number >= devices.size()) {
      Words names;
      for (const DeviceInfo& device : devices) names.push_back(device.name());
      throw InputError(fmt::format("there is no such device; use {}", alternatives(names)));
    }
    if constexpr (Cuda::is_built) {
      if (devices[number].kind == DeviceKind::cuda) return cuda::inspect(devices[number]);
    }
    return devices[number];
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("device {}: {}", name, error.what()));
  }
}

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  if constexpr (Cuda::is_built) {
    if (info.kind == DeviceKind::cuda) return std::make_unique<Cuda>(info);
  }
  if constexpr (OpenCl::is_built) {
    if (info.kind == DeviceKind::opencl) return std::make_unique<OpenCl>(info);
  }
  if (info.kind == DeviceKind::checked) return std::make_unique<Checked>(info);
  return std::make_unique<Cpu>(info);
}

}  // namespace meanfree
