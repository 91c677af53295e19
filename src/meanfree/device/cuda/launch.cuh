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

/// Blocks and threads are numbered along one axis, since CUDA's others are short. Without a loop over elements, the
/// compiler holds no values in registers for its sake.
template <bool HasOneElement, int N, class Kernel>
__global__ void run_range(const __grid_constant__ Kernel kernel, WorkDivision<N> work, Extent<N> grid) {
  if constexpr (HasOneElement) work.elements = 1;
  for (Index element = 0; element < work.elements; ++element) {
    const auto index = work.index(grid.position(blockIdx.x), work.block.position(threadIdx.x), element);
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
  const Extent<N> grid = work.grid();
  cuda::run_range<IsChosen><<<grid.count(), work.block.count()>>>(kernel, work, grid);
  cuda::check(cudaGetLastError(), label);
}

template <class Kernel>
void Cuda::run(std::string_view label, const Blocks& blocks, const Kernel& kernel) {
  if (constexpr Index unasked = 48 << 10; blocks.shared_bytes > unasked) {
    cuda::check(
        cudaFuncSetAttribute(cuda::run_block<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, blocks.shared_bytes),
        label);
  }
  cuda::run_block<<<blocks.count, blocks.threads, blocks.shared_bytes>>>(kernel);
  cuda::check(cudaGetLastError(), label);
}

}  // namespace meanfree
