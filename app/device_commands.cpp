#include <fmt/format.h>

#include "commands.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/fluid/self_test.hpp"

namespace meanfree {
namespace {

std::string first_to_test() {
  for (const DeviceKind kind : {DeviceKind::cuda, DeviceKind::opencl}) {
    if (const DeviceList list = list_devices(kind); !list.devices.empty()) return list.devices[0].name();
  }
  throw InputError(
      "there is no device for CUDA or OpenCL, and `meanfree devices` says why; name another with --device");
}

/// Whether it failed, and the words for that.
std::pair<bool, std::string> try_case(const fluid::SelfTestCase& test, const DeviceInfo& info) {
  if (test.needs_float64 && !info.has_float64) return {false, "skipped: the device has no float64"};
  try {
    const fluid::Agreement agreement = fluid::compare_with_cpu(test.settings, *open_device(info));
    return {!agreement.holds(),
            fmt::format("{}  {:.0e} of {:.0e} allowed{}", agreement.holds() ? "passed" : "FAILED", agreement.difference,
                        agreement.tolerance, agreement.has_same_bits ? ", and the state has the same bits" : "")};
  } catch (const std::runtime_error& error) {
    return {true, fmt::format("FAILED: {}", error.what())};
  }
}

}  // namespace

int show_devices() {
  fmt::print("{:<10} {:>10}  {}\n", "device", "memory", "description");
  for (const DeviceKind kind : {DeviceKind::cpu, DeviceKind::cuda, DeviceKind::opencl, DeviceKind::checked}) {
    const DeviceList list = list_devices(kind);
    for (const DeviceInfo& device : list.devices) {
      std::string remarks;
      if (kind == DeviceKind::opencl) remarks += "; fluids only";
      if (!device.has_float64) remarks += "; no float64";
      if (kind != DeviceKind::cpu && !device.has_own_memory) remarks += "; never the default";
      fmt::print("{:<10} {:>10}  {}{}\n", device.name(), format_bytes(device.memory), device.description, remarks);
    }
    if (list.devices.empty()) {
      fmt::print("{:<10} {:>10}  not available: {}\n", device_kind_names[static_cast<int>(kind)], "-", list.absence);
    }
  }
  return exit_finished;
}

int self_test(const std::optional<std::string>& name) {
  const DeviceInfo info = find_device(name ? *name : first_to_test());
  fmt::print("{} ({}) against cpu, with differences as a share of each quantity's size:\n", info.name(),
             info.description);
  int failures = 0;
  for (const fluid::SelfTestCase& test : fluid::self_test_cases()) {
    const auto [has_failed, outcome] = try_case(test, info);
    failures += has_failed ? 1 : 0;
    fmt::print("  {:<52} {}\n", test.name, outcome);
    std::fflush(stdout);
  }
  if (failures > 0)
    throw RunError(fmt::format("{} of the cases failed on {}; do not trust its results", failures, info.name()));
  fmt::print("{} agrees with cpu\n", info.name());
  return exit_finished;
}

}  // namespace meanfree
