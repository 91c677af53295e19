#include "meanfree/device/choice.hpp"

#include <filesystem>

#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/cpu/machine.hpp"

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

/// By falling memory, which is the best guess at their speed. A GPU that shares the CPU's memory is not among them,
/// since the CPU gets more out of that memory.
std::vector<DeviceInfo> graphics_cards(DeviceKind kind) {
  std::vector<DeviceInfo> cards;
  if (has_gpu_node())
    std::ranges::copy_if(list_devices(kind).devices, std::back_inserter(cards), &DeviceInfo::has_own_memory);
  std::ranges::stable_sort(cards, std::greater{}, &DeviceInfo::memory);
  // Each rank on the machine starts with another.
  if (!cards.empty()) std::ranges::rotate(cards, cards.begin() + cpu::machine_share().number % std::ssize(cards));
  return cards;
}

/// If there is none, `refusal` tells why not.
std::optional<DeviceInfo> card_for(const Demand& demand, std::string& refusal) {
  bool is_any_open = false;
  for (const DeviceKind kind : {DeviceKind::cuda, DeviceKind::opencl}) {
    // OpenCL would offer a card that CUDA has found too full again, and cannot see that it is.
    if (is_any_open) break;
    for (const DeviceInfo& listed : graphics_cards(kind)) {
      std::string objection;
      try {
        DeviceInfo card = find_device(listed.name());
        is_any_open = true;
        objection = demand.objection(card);
        if (objection.empty()) return card;
      } catch (const InputError& error) {
        objection = error.what();
      }
      if (refusal.empty()) refusal = listed.name() + " cannot run it: " + objection;
    }
  }
  return std::nullopt;
}

}  // namespace

DeviceChoice choose_device(const WantedDevice& wanted, const Demand& demand) {
  DeviceChoice choice{wanted ? *wanted : find_device("cpu")};
  const bool is_small = demand.steps * (demand.cpu_step_seconds - gpu_step_seconds) < gpu_start_seconds;
  std::string refusal;
  if (!wanted && (!is_small || !demand.objection(choice.device).empty())) {
    if (const std::optional<DeviceInfo> card = card_for(demand, refusal)) return {*card, "the case gains from a GPU"};
    choice.reason = refusal.empty() ? "`meanfree devices` finds no graphics card" : refusal;
  } else if (!wanted) {
    choice.reason = "the case is too small to gain from a GPU";
  }
  if (const std::string objection = demand.objection(choice.device); !objection.empty()) {
    throw InputError(refusal.empty() ? objection : objection + ". And " + refusal);
  }
  return choice;
}

DeviceInfo default_device_for_kernels() {
  const auto objection = [](const DeviceInfo& device) {
    return device.kind == DeviceKind::opencl ? "it is no CUDA GPU" : "";
  };
  return choose_device({}, {1, 1e9, objection}).device;
}

DeviceInfo roomiest_device(const WantedDevice& wanted, double bytes) {
  DeviceInfo device = wanted ? *wanted : find_device("cpu");
  if (wanted || bytes <= device.memory) return device;
  for (const DeviceKind kind : {DeviceKind::cuda, DeviceKind::opencl}) {
    const std::vector<DeviceInfo> cards = graphics_cards(kind);
    if (!cards.empty() && cards[0].memory > device.memory) device = cards[0];
  }
  return device;
}

}  // namespace meanfree
