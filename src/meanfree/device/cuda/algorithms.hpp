// See device/algorithms.hpp. The pointers are the GPU's, and `count` is not 0.
#pragma once

#include "meanfree/device/algorithms.hpp"
#include "meanfree/device/cuda/back_end.hpp"

namespace meanfree::cuda {

template <class T>
T reduce(Cuda& device, const T* values, Index count, Reduction reduction);

template <class T>
T exclusive_scan(Cuda& device, T* values, Index count);

template <class Key, class T>
void sort_by_key(Cuda& device, Key* keys, T* values, Index count, int key_bits);

}  // namespace meanfree::cuda
