// The OpenCL API, for this folder's source files alone.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "meanfree/device/device.hpp"

namespace meanfree::opencl {

struct Runtime {
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

/// The usable devices, in the order of their numbers: graphics cards, other GPUs, and then the rest.
std::vector<cl::Device> ranked_devices();

[[noreturn]] void fail(const cl::Error& error, std::string_view doing);

/// Turns the API's errors into a RunError.
template <class Calls>
auto guarded(std::string_view doing, const Calls& calls) {
  try {
    return calls();
  } catch (const cl::Error& error) {
    fail(error, doing);
  }
}

}  // namespace meanfree::opencl
