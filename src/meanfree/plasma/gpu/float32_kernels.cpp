#include "meanfree/plasma/gpu/sweep.hpp"

namespace meanfree::plasma::gpu {

MEANFREE_INSTANTIATE_FOR_BLOCKS(sweep, float);

}  // namespace meanfree::plasma::gpu
