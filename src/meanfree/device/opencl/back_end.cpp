#include "meanfree/device/opencl/back_end.hpp"

#include <fmt/format.h>

#include "meanfree/device/opencl/memory.hpp"
#include "meanfree/device/opencl/printer.hpp"

namespace meanfree {

using namespace opencl;

OpenCl::OpenCl(DeviceInfo info) : Device(std::move(info)), source_(preamble) {
  guarded("open the device", [&] {
    const cl::Device device = ranked_devices().at(this->info().number);
    const cl::Context context(device);
    runtime_ = std::make_unique<Runtime>(Runtime{device, context, cl::CommandQueue(context, device)});
  });
}

// Work that is still queued when the program ends can crash a driver.
OpenCl::~OpenCl() { clFinish(runtime_->queue()); }

std::unique_ptr<Memory> OpenCl::allocate(const std::string& name, Index count, Index element_bytes) {
  const auto bytes = static_cast<double>(count * element_bytes);
  if (bytes > info().memory) fail_to_allocate(name, bytes, info().memory);
  return guarded("allocate " + name, [&] {
    return std::make_unique<PiecedMemory>(*runtime_, count, element_bytes, info().largest_allocation);
  });
}

void OpenCl::wait() {
  guarded("wait", [&] { runtime_->queue.finish(); });
}

Program OpenCl::build(const Recording& recording, Index threads, bool has_blocks) {
  const std::string& label = recording.label;
  if (!info().has_float64 && std::ranges::count(recording.lines, "double", &Line::type) > 0) {
    throw KernelError(fmt::format("kernel '{}' uses float64, which {} lacks", label, info().description));
  }
  const std::string source = print(recording);
  source_ += source;

  // An earlier failure would otherwise pass for one of the compiler.
  wait();
  cl_uint arrays = 0;
  cl::Kernel compiled = guarded(label, [&] {
    cl::Program program(runtime_->context, preamble + source);
    const bool rounds_exactly =
        (runtime_->device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    try {
      program.build(rounds_exactly ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt" : "-cl-std=CL1.2 -w");
    } catch (const cl::BuildError&) {
      throw RunError(fmt::format(
          "the OpenCL driver cannot compile the kernel '{}', whose source --dump-kernels puts into kernels.cl:\n{}",
          label, program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(runtime_->device)));
    }
    cl::Kernel kernel(program, ("run_" + identifier(label)).c_str());
    for (const Recording::Array& array : recording.arrays) {
      for (const cl::Buffer& piece : static_cast<const PiecedMemory*>(array.memory)->pieces())
        kernel.setArg(arrays++, piece);
    }
    return kernel;
  });

  const auto most = static_cast<Index>(
      guarded(label, [&] { return compiled.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(runtime_->device); }));
  if (has_blocks && most < threads) {
    throw RunError(fmt::format("kernel '{}' needs blocks of {} threads, and {} allows it {}; use another device", label,
                               threads, info().description, most));
  }
  return [this, label, kernel = std::move(compiled), arrays, block = std::min(threads, most)](
             Index count, const Parameters& parameters) mutable {
    if (count == 0) return;
    labelled(label, [&] {
      guarded(label, [&] {
        for (cl_uint number = arrays; const auto& [bits, bytes] : parameters) kernel.setArg(number++, bytes, &bits);
        // Some GPUs count the threads of a launch in 32 bits.
        const Index at_once = round_down(Index{1} << 30, block);
        for (Index first = 0; first < count; first += at_once) {
          runtime_->queue.enqueueNDRangeKernel(kernel, first, round_up(std::min(count - first, at_once), block), block);
        }
      });
    });
  };
}

}  // namespace meanfree
