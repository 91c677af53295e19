#pragma once

#include <optional>

#include "meanfree/device/direct_view.hpp"
#include "meanfree/device/per_thread.hpp"
#include "meanfree/device/work_division.hpp"

namespace meanfree {
namespace cuda {

/// Throws an InputError that says why, if there is none.
std::vector<DeviceInfo> find_devices();

/// With the memory that is free now. Throws an InputError if this build cannot run on it.
DeviceInfo inspect(DeviceInfo info);

/// Throws a RunError unless `status` is cudaSuccess.
void check(int status, std::string_view doing);

/// Whether the current device can run this build's kernels, as a status.
int try_kernel_image();

class Block;

}  // namespace cuda

/// An NVIDIA GPU. Only nvcc sees the launches, in launch.cuh.
class Cuda final : public Device {
 public:
  static constexpr DeviceKind kind = DeviceKind::cuda;
  static constexpr bool is_built = MEANFREE_HAS_CUDA;
  using Block = cuda::Block;
  template <class T>
  using Scalar = T;
  template <class T>
  using View = DirectView<kind, T>;
  template <class T>
  using PerThread = OwnValue<T>;

  explicit Cuda(DeviceInfo info) : Device(std::move(info)) {}

  /// CUDA sends a host thread's calls to the GPU that it has last named, so each use of this one starts here.
  void make_current() const;

  std::unique_ptr<Memory> allocate(const std::string& name, Index count, Index element_bytes) override;
  void wait() override;

  /// At least this many bytes for an algorithm, until the next call.
  void* scratch(Index bytes);

  template <bool IsChosen, int N, class Kernel>
  void run(std::string_view label, const WorkDivision<N>& work, const Kernel& kernel);

  template <class Kernel>
  void run(std::string_view label, const Blocks& blocks, const Kernel& kernel);

 private:
  std::optional<Buffer<std::byte>> scratch_;
};

}  // namespace meanfree
