// Makes a `BoundKernel` of a kernel over `Scalar`. This is the form in which OpenCL takes kernels.
#pragma once

#include "meanfree/device/bound_kernel.hpp"
#include "meanfree/device/kernel.hpp"

namespace meanfree {

template <class Kernel, class Argument>
struct WithArgument {
  Kernel kernel;
  Argument argument;

  template <class Place>
  MEANFREE_KERNEL void operator()(Place&& place) const {
    kernel(place, argument);
  }
};

/// A launch calls `kernel(index, argument)` for each index below its count.
template <class Argument, class On, class Kernel>
BoundKernel<Argument> bind_kernel(On& on, const std::string& label, Index threads, const Kernel& kernel) {
  if constexpr (On::kind == DeviceKind::opencl) {
    return on.template compile<Argument, false>(label, threads, kernel);
  } else {
    return [&on, label, threads, kernel](Index count, const Argument& argument) {
      launch_range<true>(on, label, WorkDivision<1>{{count}, {threads}},
                         WithArgument<Kernel, Argument>{kernel, argument});
    };
  }
}

/// A launch calls `kernel(block, argument)` for as many blocks as its count.
template <class Argument, class On, class Kernel>
BoundKernel<Argument> bind_block_kernel(On& on, const std::string& label, Index threads, Index shared_bytes,
                                        const Kernel& kernel) {
  if constexpr (On::kind == DeviceKind::opencl) {
    return on.template compile<Argument, true>(label, threads, kernel);
  } else {
    return [&on, label, threads, shared_bytes, kernel](Index count, const Argument& argument) {
      launch(on, label, Blocks{count, threads, shared_bytes}, WithArgument<Kernel, Argument>{kernel, argument});
    };
  }
}

}  // namespace meanfree
