#include "meanfree/fluid/cpu/kernels_impl.hpp"

namespace meanfree::fluid {

template Kernels<double> choose_kernels(const Model& model);

}  // namespace meanfree::fluid
