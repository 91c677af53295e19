// The back ends, and the way from a `Device` to the code that was compiled for it. See docs/kernels.md.
#pragma once

#include "meanfree/device/cuda/back_end.hpp"

#ifdef __CUDACC__
#include "meanfree/device/cuda/launch.cuh"
#else
#include "meanfree/device/checked/back_end.hpp"
#include "meanfree/device/cpu/back_end.hpp"
#include "meanfree/device/opencl/back_end.hpp"
#endif

// A kernel source is compiled by the host's compiler and by nvcc. Each of these instantiates a function template,
// whose first parameter is the back end, in the one of the two that serves it.
#define MEANFREE_INSTANCE(On, function, ...) \
  template decltype(function<On __VA_OPT__(, ) __VA_ARGS__>) function<On __VA_OPT__(, ) __VA_ARGS__>
#ifdef __CUDACC__
#define MEANFREE_INSTANTIATE(...) MEANFREE_INSTANCE(::meanfree::Cuda, __VA_ARGS__)
#define MEANFREE_INSTANTIATE_FOR_BLOCKS MEANFREE_INSTANTIATE
#define MEANFREE_INSTANTIATE_FOR_GPUS MEANFREE_INSTANTIATE
#else
/// For `Checked` and `Cuda`, where the CPU has a schedule of its own.
#define MEANFREE_INSTANTIATE_FOR_BLOCKS(...)           \
  MEANFREE_INSTANCE(::meanfree::Checked, __VA_ARGS__); \
  extern MEANFREE_INSTANCE(::meanfree::Cuda, __VA_ARGS__)

/// For `Cpu`, `Checked` and `Cuda`.
#define MEANFREE_INSTANTIATE(...)                  \
  MEANFREE_INSTANCE(::meanfree::Cpu, __VA_ARGS__); \
  MEANFREE_INSTANTIATE_FOR_BLOCKS(__VA_ARGS__)

#if MEANFREE_HAS_OPENCL
#define MEANFREE_OPENCL_LINKAGE
#else
#define MEANFREE_OPENCL_LINKAGE extern
#endif

/// For `Checked`, `Cuda` and `OpenCl`.
#define MEANFREE_INSTANTIATE_FOR_GPUS(...)                                    \
  MEANFREE_OPENCL_LINKAGE MEANFREE_INSTANCE(::meanfree::OpenCl, __VA_ARGS__); \
  MEANFREE_INSTANTIATE_FOR_BLOCKS(__VA_ARGS__)

namespace meanfree {

template <class... On, class Visitor>
void visit_among(Device& device, const Visitor& visitor) {
  const auto try_as = [&]<class Kind>(Kind* /*type*/) {
    if constexpr (Kind::is_built) {
      if (device.info().kind == Kind::kind) return visitor(static_cast<Kind&>(device)), true;
    }
    return false;
  };
  if (!(try_as(static_cast<On*>(nullptr)) || ...))
    throw KernelError("this work does not run on " + device.info().name());
}

/// Calls `visitor(on)` with the device as its own type. They match MEANFREE_INSTANTIATE and its form for GPUs.
template <class Visitor>
void visit_back_end(Device& device, const Visitor& visitor) {
  visit_among<Cpu, Checked, Cuda>(device, visitor);
}

template <class Visitor>
void visit_gpu(Device& device, const Visitor& visitor) {
  visit_among<Checked, Cuda, OpenCl>(device, visitor);
}

}  // namespace meanfree
#endif
