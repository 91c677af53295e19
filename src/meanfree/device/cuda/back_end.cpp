#include "meanfree/device/cuda/back_end.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

namespace meanfree {
namespace cuda {
namespace {

class CudaMemory final : public Memory {
 public:
  CudaMemory(const Cuda& device, void* data, Index element_bytes)
      : Memory(element_bytes), device_(device), data_(static_cast<std::byte*>(data)) {}

  // If this fails, so does the next call, which can tell of it.
  ~CudaMemory() override { static_cast<void>(cudaFree(data_)); }

  /// From pageable memory, the call returns once it has taken its copy.
  void write(Range range, const void* from) override {
    device_.make_current();
    check(cudaMemcpyAsync(at(range.begin), from, range.size() * element_bytes, cudaMemcpyHostToDevice),
          "copy to the device");
  }

  void read(Range range, void* to) const override {
    device_.make_current();
    check(cudaMemcpy(to, at(range.begin), range.size() * element_bytes, cudaMemcpyDeviceToHost), "copy to the host");
  }

  void copy(Range range, const Memory& from, Index first) override {
    device_.make_current();
    check(cudaMemcpyAsync(at(range.begin), static_cast<const CudaMemory&>(from).at(first), range.size() * element_bytes,
                          cudaMemcpyDeviceToDevice),
          "copy");
  }

  bool try_to_clear(Range range) override {
    device_.make_current();
    check(cudaMemsetAsync(at(range.begin), 0, range.size() * element_bytes), "fill");
    return true;
  }

  void* address() const override { return data_; }

 private:
  std::byte* at(Index i) const { return data_ + i * element_bytes; }

  const Cuda& device_;
  std::byte* data_;
};

/// Clears the error, so that the next launch does not take it for its own.
std::string explain(cudaError_t status) {
  static_cast<void>(cudaGetLastError());
  return fmt::format("{} ({})", cudaGetErrorString(status), cudaGetErrorName(status));
}

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

double free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "ask for the free memory");
  return static_cast<double>(free);
}

}  // namespace

void check(int status, std::string_view doing) {
  if (status == cudaSuccess) return;
  throw RunError(fmt::format("CUDA failed in '{}' or in earlier work: {}. --device checked shows a kernel's faults",
                             doing, explain(static_cast<cudaError_t>(status))));
}

std::vector<DeviceInfo> find_devices() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "ask for the driver's version");
  if (driver == 0) throw InputError("no NVIDIA driver is installed; install one, or use a machine with an NVIDIA GPU");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw InputError(fmt::format(
        "the NVIDIA driver serves CUDA {}, and this build needs {}; update the driver, or build with that CUDA",
        version_text(driver), version_text(CUDART_VERSION)));
  }
  if (status != cudaSuccess) {
    throw InputError(
        fmt::format("the NVIDIA driver offers no GPU: {}; see nvidia-smi and CUDA_VISIBLE_DEVICES", explain(status)));
  }
  std::vector<DeviceInfo> devices;
  for (int number = 0; number < count; ++number) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number), "ask for a GPU's properties");
    devices.push_back({.kind = DeviceKind::cuda,
                       .number = number,
                       .description = fmt::format("{}, sm_{}{}", properties.name, properties.major, properties.minor),
                       .memory = static_cast<double>(properties.totalGlobalMem),
                       .has_own_memory = properties.integrated == 0});
  }
  return devices;
}

DeviceInfo inspect(DeviceInfo info) {
  if (const cudaError_t status = cudaSetDevice(info.number); status != cudaSuccess) {
    throw InputError(fmt::format("{} cannot be opened: {}; see nvidia-smi", info.description, explain(status)));
  }
  if (const auto status = static_cast<cudaError_t>(try_kernel_image()); status != cudaSuccess) {
    throw InputError(
        fmt::format("this build cannot run on {}: {}; build with -DCMAKE_CUDA_ARCHITECTURES=native, for sm_75 or later",
                    info.description, explain(status)));
  }
  // The driver needs room for the kernels and their stacks.
  constexpr double reserve = 128 << 20;
  info.memory = std::max(free_bytes() - reserve, 0.0);
  return info;
}

}  // namespace cuda

void Cuda::make_current() const { cuda::check(cudaSetDevice(info().number), "open the GPU"); }

std::unique_ptr<Memory> Cuda::allocate(const std::string& name, Index count, Index element_bytes) {
  make_current();
  void* data = nullptr;
  const cudaError_t status = cudaMalloc(&data, count * element_bytes);
  if (status == cudaErrorMemoryAllocation) {
    static_cast<void>(cudaGetLastError());
    fail_to_allocate(name, static_cast<double>(count * element_bytes), cuda::free_bytes());
  }
  cuda::check(status, "allocate " + name);
  return std::make_unique<cuda::CudaMemory>(*this, data, element_bytes);
}

void Cuda::wait() {
  make_current();
  cuda::check(cudaDeviceSynchronize(), "wait");
}

void* Cuda::scratch(Index bytes) {
  if (!scratch_ || scratch_->size() < bytes) scratch_.emplace(*this, "scratch", bytes + bytes / 4 + 1);
  return scratch_->memory(kind).address();
}

}  // namespace meanfree
