#pragma once

#include "meanfree/device/cuda/back_end.hpp"

namespace meanfree {
namespace cuda {

/// Its members are compiled for the host too, since kernels are, but only run on the GPU.
#ifdef __CUDA_ARCH__
#define MEANFREE_ON_GPU(expression) expression
#else
#define MEANFREE_ON_GPU(expression) 0
#endif

extern __shared__ __align__(16) std::byte shared_memory[];

class Block {
 public:
  MEANFREE_INLINE Index index() const { return MEANFREE_ON_GPU(blockIdx.x); }
  MEANFREE_INLINE Index threads() const { return MEANFREE_ON_GPU(blockDim.x); }
  MEANFREE_INLINE void barrier() const { static_cast<void>(MEANFREE_ON_GPU(__syncthreads())); }

  template <class Body>
  MEANFREE_INLINE void for_each_thread(const Body& body) const {
    body(Index{MEANFREE_ON_GPU(threadIdx.x)});
  }

  template <class T>
  MEANFREE_INLINE DirectView<DeviceKind::cuda, T> shared(const char* /*name*/, Index count) {
    T* const first = reinterpret_cast<T*>(MEANFREE_ON_GPU(shared_memory + taken_));
    taken_ += shared_bytes_of<T>(count);
    return {first, count};
  }

 private:
  Index taken_ = 0;
};

#undef MEANFREE_ON_GPU

/// Without a loop over elements, the compiler holds no values in registers for its sake.
template <bool HasOneElement, int N, class Kernel>
__global__ void run_range(const __grid_constant__ Kernel kernel, WorkDivision<N> work, Index first_y, Index first_z) {
  if constexpr (HasOneElement) work.elements = 1;
  const std::array<Index, 3> block_in_3d = {blockIdx.x, first_y + blockIdx.y, first_z + blockIdx.z};
  const std::array<Index, 3> thread_in_3d = {threadIdx.x, threadIdx.y, threadIdx.z};
  typename Extent<N>::Position block;
  typename Extent<N>::Position thread;
  for (int a = 0; a < N; ++a) {
    block[a] = block_in_3d[a];
    thread[a] = thread_in_3d[a];
  }
  for (Index element = 0; element < work.elements; ++element) {
    const auto index = work.index(block, thread, element);
    if (work.range.contains(index)) call_at(kernel, index);
  }
}

template <class Kernel>
__global__ void run_block(const __grid_constant__ Kernel kernel) {
  Block block;
  kernel(block);
}

}  // namespace cuda

template <bool IsChosen, int N, class Kernel>
void Cuda::run(std::string_view label, const WorkDivision<N>& work, const Kernel& kernel) {
  make_current();
  const auto in_3d = [](const Extent<N>& extent) {
    return Cell(extent[0], N > 1 ? extent[1] : 1, N > 2 ? extent[2] : 1);
  };
  const Cell grid = in_3d(work.grid());
  const Cell block = in_3d(work.block);
  // CUDA's grid is short along y and z, so a longer one takes several launches.
  constexpr Index longest = 65535;
  for (Index z = 0; z < grid[2]; z += longest) {
    for (Index y = 0; y < grid[1]; y += longest) {
      const dim3 part(grid[0], std::min(grid[1] - y, longest), std::min(grid[2] - z, longest));
      cuda::run_range<IsChosen><<<part, dim3(block[0], block[1], block[2])>>>(kernel, work, y, z);
      cuda::check(cudaGetLastError(), label);
    }
  }
}

template <class Kernel>
void Cuda::run(std::string_view label, const Blocks& blocks, const Kernel& kernel) {
  make_current();
  if (constexpr Index unasked = 48 << 10; blocks.shared_bytes > unasked) {
    cuda::check(
        cudaFuncSetAttribute(cuda::run_block<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, blocks.shared_bytes),
        label);
  }
  cuda::run_block<<<blocks.count, blocks.threads, blocks.shared_bytes>>>(kernel);
  cuda::check(cudaGetLastError(), label);
}

}  // namespace meanfree
