// The one file that includes CUB, which is slow to compile.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "meanfree/device/cuda/algorithms.hpp"

namespace meanfree::cuda {
namespace {

__global__ void do_nothing() {}

/// CUB is called twice: to ask for the size of its storage, and to run. `call(own, storage, bytes)` also gets
/// `own_bytes` of memory for itself.
template <class Call>
std::byte* run_cub(Cuda& device, const char* label, Index own_bytes, const Call& call) {
  device.make_current();
  std::size_t bytes = 0;
  check(call(nullptr, nullptr, bytes), label);
  auto* own = static_cast<std::byte*>(device.scratch(own_bytes + static_cast<Index>(bytes)));
  check(call(own, own + own_bytes, bytes), label);
  return own;
}

template <class T>
T fetch(const void* from, const char* label) {
  T value;
  check(cudaMemcpy(&value, from, sizeof value, cudaMemcpyDeviceToHost), label);
  return value;
}

}  // namespace

int try_kernel_image() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

template <class T>
T reduce(Cuda& device, const T* values, Index count, Reduction reduction) {
  const Reducer<T> reducer{reduction};
  const std::byte* result =
      run_cub(device, "reduce", sizeof(T), [&](std::byte* own, void* storage, std::size_t& bytes) {
        return cub::DeviceReduce::Reduce(storage, bytes, values, reinterpret_cast<T*>(own), count, reducer,
                                         reducer.identity());
      });
  return fetch<T>(result, "reduce");
}

template <class T>
T exclusive_scan(Cuda& device, T* values, Index count) {
  // Signed sums have the same bits, so they share the code.
  using Bits = std::make_unsigned_t<T>;
  const std::byte* last = run_cub(device, "scan", sizeof(T), [&](std::byte* own, void* storage, std::size_t& bytes) {
    if (own != nullptr) check(cudaMemcpyAsync(own, values + count - 1, sizeof(T), cudaMemcpyDeviceToDevice), "scan");
    return cub::DeviceScan::ExclusiveSum(storage, bytes, reinterpret_cast<Bits*>(values), count);
  });
  return static_cast<T>(fetch<Bits>(last, "scan") + fetch<Bits>(values + count - 1, "scan"));
}

template <class Key, class T>
void sort_by_key(Cuda& device, Key* keys, T* values, Index count, int key_bits) {
  const Index key_bytes = round_up(count * sizeof(Key), 256);
  cub::DoubleBuffer<Key> both_keys;
  cub::DoubleBuffer<T> both_values;
  run_cub(device, "sort", key_bytes + count * sizeof(T), [&](std::byte* own, void* storage, std::size_t& bytes) {
    both_keys = {keys, reinterpret_cast<Key*>(own)};
    both_values = {values, own != nullptr ? reinterpret_cast<T*>(own + key_bytes) : nullptr};
    return cub::DeviceRadixSort::SortPairs(storage, bytes, both_keys, both_values, count, 0, key_bits);
  });
  if (both_keys.Current() == keys) return;
  check(cudaMemcpyAsync(keys, both_keys.Current(), count * sizeof(Key), cudaMemcpyDeviceToDevice), "sort");
  check(cudaMemcpyAsync(values, both_values.Current(), count * sizeof(T), cudaMemcpyDeviceToDevice), "sort");
}

#define MEANFREE_REDUCE(T) template T reduce(Cuda&, const T*, Index, Reduction)
#define MEANFREE_SCAN(T) template T exclusive_scan(Cuda&, T*, Index)
#define MEANFREE_SORT(Key, T) template void sort_by_key(Cuda&, Key*, T*, Index, int)
MEANFREE_ALGORITHM_TYPES(MEANFREE_REDUCE, MEANFREE_SCAN, MEANFREE_SORT);

}  // namespace meanfree::cuda
