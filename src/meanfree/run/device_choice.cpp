#include "meanfree/run/device_choice.hpp"

#include <fmt/format.h>

#include "meanfree/base/text.hpp"
#include "meanfree/device/catalogue.hpp"

namespace meanfree {

std::string memory_refusal(const std::string& place, double bytes, const DeviceInfo& device, const Ranks& ranks,
                           std::string_view mend) {
  if (bytes <= device.memory) return {};
  return fmt::format("{}: {} needs at least {} of memory, and there are {}{}; {}, or more machines", place,
                     ranks.count() == 1 ? "the run" : fmt::format("rank {}", ranks.rank()), format_bytes(bytes),
                     format_bytes(device.memory), device.kind == DeviceKind::cpu ? "" : " on " + device.name(), mend);
}

DeviceChoice choose_device_together(const Ranks& ranks, const WantedDevice& wanted, const Demand& demand) {
  DeviceChoice choice = choose_device(wanted, demand);
  const int kind = static_cast<int>(choice.device.kind);
  if (ranks.min(kind) == ranks.max(kind)) return choice;
  return {choose_device(find_device("cpu"), demand).device, "not every rank has a GPU that can take its share"};
}

}  // namespace meanfree
