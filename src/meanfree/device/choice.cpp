#include "meanfree/device/choice.hpp"

#include <filesystem>

#include "meanfree/device/catalogue.hpp"

namespace meanfree {
namespace {

/// A GPU takes about this long to start, and for a step however small.
constexpr double gpu_start_seconds = 1;
constexpr double gpu_step_seconds = 8e-6;

/// Loading the drivers takes time and memory, which a machine with no GPU should not pay.
bool has_gpu_node() {
  constexpr std::array nodes = {"/dev/nvidiactl", "/dev/kfd", "/dev/dri", "/dev/dxg"};
  std::error_code unreadable;
  return std::ranges::any_of(nodes, [&](const char* node) { return std::filesystem::exists(node, unreadable); });
}

/// Those of CUDA, or else those of OpenCL, by falling memory. A GPU that shares the CPU's memory is not among them,
/// since the CPU gets more out of that memory.
std::vector<DeviceInfo> graphics_cards() {
  std::vector<DeviceInfo> cards;
  for (const DeviceKind kind : {DeviceKind::cuda, DeviceKind::opencl}) {
    if (!cards.empty() || !has_gpu_node()) break;
    std::ranges::copy_if(list_devices(kind).devices, std::back_inserter(cards), &DeviceInfo::has_own_memory);
  }
  std::ranges::stable_sort(cards, std::greater{}, &DeviceInfo::memory);
  return cards;
}

}  // namespace

DeviceChoice choose_device(const WantedDevice& wanted, const Demand& demand) {
  DeviceChoice choice{wanted ? *wanted : find_device("cpu")};
  const bool is_small = demand.steps * (demand.cpu_step_seconds - gpu_step_seconds) < gpu_start_seconds;
  if (!wanted && (!is_small || !demand.objection(choice.device).empty())) {
    for (const DeviceInfo& listed : graphics_cards()) {
      std::string objection;
      try {
        const DeviceInfo card = find_device(listed.name());
        objection = demand.objection(card);
        if (objection.empty()) return {card, "the fastest that can run the case"};
      } catch (const InputError& error) {
        objection = error.what();
      }
      if (choice.reason.empty()) choice.reason = "not " + listed.name() + ", since " + objection;
    }
  } else if (!wanted && has_gpu_node()) {
    choice.reason = "the case is too small to gain from a GPU";
  }
  if (const std::string objection = demand.objection(choice.device); !objection.empty()) throw InputError(objection);
  return choice;
}

DeviceInfo roomiest_device(const WantedDevice& wanted, double bytes) {
  DeviceInfo device = wanted ? *wanted : find_device("cpu");
  if (wanted || bytes <= device.memory) return device;
  const std::vector<DeviceInfo> cards = graphics_cards();
  return !cards.empty() && cards[0].memory > device.memory ? cards[0] : device;
}

}  // namespace meanfree
