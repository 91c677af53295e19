#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace meanfree {

enum class DeviceKind : std::uint8_t { cpu, checked, cuda, opencl };

inline constexpr std::array<const char*, 4> device_kind_names = {"cpu", "checked", "cuda", "opencl"};

namespace checked {

/// What `checked` takes for each element of a buffer, beside the element.
inline constexpr int bytes_per_element = 24;

}  // namespace checked

/// What is known of a device without opening it.
struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  int number = 0;  ///< Among those of its kind.
  std::string description;
  double memory = 0;                 ///< The bytes that buffers may take.
  double largest_allocation = 0;     ///< In bytes, for OpenCL. A larger buffer is held in pieces.
  std::int64_t most_threads = 1024;  ///< In a block.
  bool has_own_memory = false;       ///< True of a graphics card, but not of a GPU that is part of the CPU.
  bool has_float64 = true;

  const char* kind_name() const { return device_kind_names[static_cast<int>(kind)]; }

  /// As --device takes it: "cuda", "cuda:1".
  std::string name() const {
    return number == 0 ? kind_name() : std::string(kind_name()).append(":").append(std::to_string(number));
  }
};

}  // namespace meanfree
