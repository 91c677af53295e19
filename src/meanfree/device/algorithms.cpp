#include "meanfree/device/algorithms.hpp"

#include <fmt/format.h>

#include "meanfree/device/checked/view.hpp"
#include "meanfree/device/cpu/algorithms.hpp"
#include "meanfree/device/cuda/algorithms.hpp"

namespace meanfree {
namespace {

/// Where an algorithm finds the elements. `checked` runs the CPU's, once it has seen that they are set.
template <class T>
T* elements_of(const Buffer<T>& buffer, Index count, const char* label, bool changes) {
  buffer.check({0, count});
  const DeviceKind kind = buffer.device().info().kind;
  if (kind == DeviceKind::opencl) throw KernelError(fmt::format("{} does not run on opencl", label));
  if (kind != DeviceKind::checked) return static_cast<T*>(buffer.memory(kind).address());
  checked::Shadow& shadow = checked::shadow_of(buffer);
  shadow.require_set({0, count}, label);
  if (changes && count > 0) shadow.mark(0, true);
  return reinterpret_cast<T*>(shadow.at(0));
}

/// Calls `on_gpu(cuda)` or `on_host()`.
template <class OnGpu, class OnHost>
void run(Device& device, const char* label, const OnGpu& on_gpu, const OnHost& on_host) {
  device.labelled(label, [&] {
    if constexpr (Cuda::is_built) {
      if (device.info().kind == DeviceKind::cuda) return on_gpu(static_cast<Cuda&>(device));
    }
    on_host();
  });
}

}  // namespace

template <class T>
T reduce(const Buffer<T>& values, Index count, Reduction reduction) {
  const T* first = elements_of(values, count, "reduce", false);
  T result = Reducer<T>{reduction}.identity();
  if (count == 0) return result;
  run(
      values.device(), "reduce", [&](auto& gpu) { result = cuda::reduce(gpu, first, count, reduction); },
      [&] { result = cpu::reduce(first, count, reduction); });
  return result;
}

template <class T>
T exclusive_scan(Buffer<T>& values, Index count) {
  T* first = elements_of(values, count, "scan", true);
  T total = 0;
  if (count == 0) return total;
  run(
      values.device(), "scan", [&](auto& gpu) { total = cuda::exclusive_scan(gpu, first, count); },
      [&] { total = cpu::exclusive_scan(first, count); });
  return total;
}

template <class Key, class T>
void sort_by_key(Buffer<Key>& keys, Buffer<T>& values, Index count, int key_bits) {
  if (&keys.device() != &values.device() || key_bits < 0 || key_bits > std::numeric_limits<Key>::digits) {
    throw KernelError(fmt::format("to sort '{}' by '{}', both must be on one device, and key_bits from 0 to {}",
                                  values.name(), keys.name(), std::numeric_limits<Key>::digits));
  }
  Key* first_key = elements_of(keys, count, "sort", true);
  T* first = elements_of(values, count, "sort", true);
  if (count == 0 || key_bits == 0) return;
  run(
      keys.device(), "sort", [&](auto& gpu) { cuda::sort_by_key(gpu, first_key, first, count, key_bits); },
      [&] { cpu::sort_by_key(first_key, first, count, key_bits); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): these are types.
#define MEANFREE_REDUCE(T) template T reduce(const Buffer<T>&, Index, Reduction)
#define MEANFREE_SCAN(T) template T exclusive_scan(Buffer<T>&, Index)
#define MEANFREE_SORT(Key, T) template void sort_by_key(Buffer<Key>&, Buffer<T>&, Index, int)
// NOLINTEND(bugprone-macro-parentheses)
MEANFREE_ALGORITHM_TYPES(MEANFREE_REDUCE, MEANFREE_SCAN, MEANFREE_SORT);

}  // namespace meanfree
