// What a kernel uses in place of `if`, `for` and casts, so that OpenCL can record it too. These are the forms for plain
// scalars, and opencl/symbol.hpp overloads them.
#pragma once

#include <bit>

#include "meanfree/base/half.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// A number that is known only when the kernel runs: `T` itself, or a symbol for one.
template <class On, class T>
using Scalar = typename On::template Scalar<T>;

/// `if (condition) body()`. The variables, or arrays of them, that the body assigns must follow it.
template <class Body, class... Changed>
MEANFREE_INLINE void when(bool condition, const Body& body, Changed&... /*changed*/) {
  if (condition) body();
}

/// Calls `body(i)` for i from `first` to before `end`. As for `when`, the variables that it assigns follow.
template <class Body, class... Changed>
MEANFREE_INLINE void repeat(Index first, Index end, Index stride, const Body& body, Changed&... /*changed*/) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (Index i = first; i < end; i += stride) body(i);
}

template <class To, class From>
  requires std::is_arithmetic_v<From>
MEANFREE_INLINE To convert(From value) {
  return static_cast<To>(value);
}

/// What `value` would be if it were stored as `Stored` and read again.
template <class Stored, std::floating_point Real>
MEANFREE_INLINE Real rounded_to(Real value) {
  return static_cast<Stored>(value);
}

MEANFREE_INLINE std::uint32_t count_ones(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

MEANFREE_INLINE std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
MEANFREE_INLINE std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

/// What was loaded before is loaded again, from the cache, if it is needed after this. That frees its registers.
MEANFREE_INLINE void forget_loads() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

/// Puts a comment into generated source.
template <class On>
MEANFREE_INLINE void comment([[maybe_unused]] const char* text) {
  if constexpr (requires { On::comment(text); }) On::comment(text);
}

}  // namespace meanfree
