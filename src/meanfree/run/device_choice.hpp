// What all solvers do to find a device for a case.
#pragma once

#include "meanfree/device/choice.hpp"
#include "meanfree/domain/ranks.hpp"

namespace meanfree {

/// The program, its libraries, and the slices that outputs work on.
inline constexpr double program_bytes = 20 << 20;

/// The message for a case at `place` that needs more than a device has, with a mend. Empty if the bytes fit.
std::string memory_refusal(const std::string& place, double bytes, const DeviceInfo& device, const Ranks& ranks,
                           std::string_view mend);

/// Collective. As `choose_device`, with one kind of device for all ranks.
DeviceChoice choose_device_together(const Ranks& ranks, const WantedDevice& wanted, const Demand& demand);

}  // namespace meanfree
