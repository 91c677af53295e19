#include "meanfree/device/opencl/runtime.hpp"

#include <fmt/format.h>

#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/device/opencl/back_end.hpp"

namespace meanfree::opencl {
namespace {

bool is_gpu(const cl::Device& device) { return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0; }

/// Oclgrind, a simulator, claims to be of every type.
bool has_own_memory(const cl::Device& device) {
  cl_bool is_unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified);
  return is_gpu(device) && is_unified == CL_FALSE && (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
}

bool is_usable(const cl::Device& device) {
  // The text reads "OpenCL 1.2 ...". The embedded profile need not have 64-bit integers.
  return device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE &&
         device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_TRUE &&
         device.getInfo<CL_DEVICE_VERSION>() >= "OpenCL 1.2" && device.getInfo<CL_DEVICE_PROFILE>() == "FULL_PROFILE";
}

}  // namespace

std::vector<cl::Device> ranked_devices() {
  // Drivers fail in their own ways where they find no hardware, and one that does must not hide the others.
  std::vector<cl::Platform> platforms;
  if (cl_uint count = 0; clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    if (cl_uint count = 0; clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    std::ranges::copy_if(own, std::back_inserter(devices), is_usable);
  }
  std::ranges::stable_sort(devices, std::greater{},
                           [](const cl::Device& device) { return std::pair(has_own_memory(device), is_gpu(device)); });
  return devices;
}

std::vector<DeviceInfo> find_devices() {
  std::vector<DeviceInfo> found;
  guarded("list the devices", [&] {
    for (const cl::Device& device : ranked_devices()) {
      const auto memory = static_cast<double>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());
      found.push_back(
          {.kind = DeviceKind::opencl,
           .number = static_cast<int>(found.size()),
           .description = fmt::format("{}, {}", device.getInfo<CL_DEVICE_NAME>(),
                                      cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>()),
           // OpenCL does not tell what is free. A display and the driver take their share.
           .memory =
               has_own_memory(device) ? memory - std::min(memory / 8, 1e9) : std::min(memory, cpu::memory_limit()),
           .largest_allocation = static_cast<double>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
           .most_threads = static_cast<Index>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
           .has_own_memory = has_own_memory(device),
           .has_float64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0});
    }
  });
  if (found.empty())
    throw InputError("no driver offers a device with OpenCL 1.2 or later; install your GPU's OpenCL driver");
  return found;
}

void fail(const cl::Error& error, std::string_view doing) {
  const bool is_full = error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY ||
                       error.err() == CL_OUT_OF_RESOURCES;
  throw RunError(fmt::format(
      "OpenCL failed in '{}': {} gave error {}{}", doing, error.what(), error.err(),
      is_full ? ", out of memory or other resources; make the case smaller, or close other programs that use the device"
              : ""));
}

}  // namespace meanfree::opencl
