#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/device/atomic.hpp"
#include "meanfree/device/buffer.hpp"

namespace meanfree {

/// What a view of `T` can be made from.
template <class T>
using BufferOf = std::conditional_t<std::is_const_v<T>, const Buffer<std::remove_const_t<T>>, Buffer<T>>;

/// The view of the back ends whose kernels hold plain pointers.
template <DeviceKind Kind, class T>
class DirectView {
  using Element = std::remove_const_t<T>;

 public:
  MEANFREE_INLINE DirectView(T* data, Index size) : data_(data), size_(size) {}

  // NOLINTNEXTLINE(google-explicit-constructor): kernels are built straight from buffers.
  DirectView(BufferOf<T>& buffer) : data_(static_cast<T*>(buffer.memory(Kind).address())), size_(buffer.size()) {}

  MEANFREE_INLINE Index size() const { return size_; }

  MEANFREE_INLINE T& operator[](Index i) const {
#ifdef __CUDA_ARCH__
    // Buffers are aligned, so an element is too as far as its size allows. Then a GPU moves it in few instructions.
    return *static_cast<T*>(__builtin_assume_aligned(data_ + i, sizeof(T) % 16 == 0 ? 16 : sizeof(T) & -sizeof(T)));
#else
    // That hint would keep GCC from vectorising.
    return data_[i];
#endif
  }

  MEANFREE_INLINE ComputedAs<Element> get(Index i) const { return (*this)[i]; }
  MEANFREE_INLINE void set(Index i, const ComputedAs<Element>& value) const { (*this)[i] = Element(value); }

  /// The same for element `first + offset` of a buffer. For many offsets from one place, they take half the arithmetic.
  MEANFREE_INLINE ComputedAs<Element> get(Index first, Index offset) const { return at(first)[offset]; }
  MEANFREE_INLINE void set(Index first, Index offset, const ComputedAs<Element>& value) const {
    at(first)[offset] = Element(value);
  }

  /// Asks for element i to be brought into the cache, if there is one.
  MEANFREE_INLINE void prefetch(Index i) const {
    if (i < 0 || i >= size_) return;
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.L2 [%0];" ::"l"(data_ + i));
#else
    __builtin_prefetch(data_ + i);
#endif
  }

  MEANFREE_INLINE Element atomic_add(Index i, Element value) const { return atomic::add(data_[i], value); }
  MEANFREE_INLINE Element atomic_min(Index i, Element value) const { return atomic::keep<true>(data_[i], value); }
  MEANFREE_INLINE Element atomic_max(Index i, Element value) const { return atomic::keep<false>(data_[i], value); }

 private:
  MEANFREE_INLINE T* at(Index first) const {
    T* place = data_ + first;
#ifdef __CUDA_ARCH__
    // Or else the compiler adds `first` to each offset after all.
    asm("" : "+l"(place));
    __builtin_assume(__isGlobal(place));
#endif
    return place;
  }

  T* data_;
  Index size_;
};

}  // namespace meanfree
