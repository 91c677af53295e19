// Fixtures that run one body of tests on each back end, and skip those that are absent.
#pragma once

#include <gtest/gtest.h>

#include "meanfree/device/back_ends.hpp"
#include "meanfree/device/catalogue.hpp"

namespace meanfree {

class OnDevice : public testing::Test {
 protected:
  void open(DeviceKind kind) {
    const DeviceList list = list_devices(kind);
    if (list.devices.empty()) GTEST_SKIP() << device_kind_names[static_cast<int>(kind)] << ": " << list.absence;
    const char* chosen = std::getenv("MEANFREE_TEST_DEVICE");
    const bool is_chosen = chosen != nullptr && std::string_view(chosen).starts_with(list.devices[0].kind_name());
    device = open_device(find_device(is_chosen ? chosen : list.devices[0].name()));
  }

  std::unique_ptr<Device> device;
};

/// For tests that launch no kernel of their own.
class OnEachKind : public OnDevice, public testing::WithParamInterface<DeviceKind> {
 public:
  static std::string name_of(const testing::TestParamInfo<DeviceKind>& info) {
    return device_kind_names[static_cast<int>(info.param)];
  }

 protected:
  void SetUp() override { open(GetParam()); }
};

inline void PrintTo(DeviceKind kind, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << device_kind_names[static_cast<int>(kind)];
}

/// For tests in a kernel source, which is compiled once for the host's back ends and once for CUDA.
template <class On>
class OnBackEnd : public OnDevice {
 protected:
  void SetUp() override { open(On::kind); }
  On& on() { return static_cast<On&>(*device); }
};

struct BackEndNames {
  template <class On>
  static std::string GetName(int /*number*/) {  // NOLINT(readability-identifier-naming)
    return device_kind_names[static_cast<int>(On::kind)];
  }
};

#ifdef __CUDACC__
using LaunchingBackEnds = testing::Types<Cuda>;
using BindingBackEnds = LaunchingBackEnds;
#else
using LaunchingBackEnds = testing::Types<Cpu, Checked>;
using BindingBackEnds = std::conditional_t<OpenCl::is_built, testing::Types<Cpu, Checked, OpenCl>, LaunchingBackEnds>;
#endif

/// The message of the KernelError that `action` throws.
template <class Action>
std::string fault(const Action& action) {
  try {
    action();
  } catch (const KernelError& error) {
    return error.what();
  }
  return "no fault";
}

/// Whether a message holds all of these parts.
inline testing::AssertionResult says(const std::string& message, std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (message.find(part) == std::string::npos) return testing::AssertionFailure() << message << "\nlacks: " << part;
  }
  return testing::AssertionSuccess();
}

}  // namespace meanfree
