#include "meanfree/fluid/gpu/kernels_impl.hpp"

namespace meanfree::fluid::gpu {

MEANFREE_INSTANTIATE_FOR_GPUS(bind_kernels, Half);

}  // namespace meanfree::fluid::gpu
