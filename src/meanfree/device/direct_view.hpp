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
    // Buffers are aligned, so an element is too as far as its size allows. Then a GPU moves it in few instructions.
    return *static_cast<T*>(__builtin_assume_aligned(data_ + i, sizeof(T) % 16 == 0 ? 16 : sizeof(T) & -sizeof(T)));
  }

  MEANFREE_INLINE ComputedAs<Element> get(Index i) const { return (*this)[i]; }
  MEANFREE_INLINE void set(Index i, const ComputedAs<Element>& value) const { (*this)[i] = Element(value); }

  MEANFREE_INLINE Element atomic_add(Index i, Element value) const { return atomic::add(data_[i], value); }
  MEANFREE_INLINE Element atomic_min(Index i, Element value) const { return atomic::keep<true>(data_[i], value); }
  MEANFREE_INLINE Element atomic_max(Index i, Element value) const { return atomic::keep<false>(data_[i], value); }

 private:
  T* data_;
  Index size_;
};

}  // namespace meanfree
