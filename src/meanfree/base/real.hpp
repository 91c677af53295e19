// What physics may ask of its value type `Real`, beyond arithmetic, for plain scalars. Packs and symbols
// overload the same names.
#pragma once

#include <cmath>
#include <concepts>
#include <type_traits>
#include <utility>

/// Marks a point function: one that kernels may call on any device, and that is inlined into their innermost loop.
/// MEANFREE_KERNEL marks a kernel's `operator()` and its larger parts, which the host's compiler need not inline.
/// MEANFREE_LAMBDA marks a kernel that is a lambda, between its brackets and its parameters.
/// MEANFREE_CALLED marks a long member function that a kernel calls from many places.
#ifdef __CUDACC__
#define MEANFREE_INLINE __host__ __device__ __forceinline__
#define MEANFREE_KERNEL MEANFREE_INLINE
#define MEANFREE_LAMBDA __host__ __device__
#define MEANFREE_CALLED __host__ __device__ __noinline__
#else
#define MEANFREE_INLINE [[gnu::always_inline]] inline
#define MEANFREE_KERNEL inline
#define MEANFREE_LAMBDA
#define MEANFREE_CALLED [[gnu::noinline]]
#endif

/// After the parameters of a long lambda in a kernel's innermost loop, which GCC would call and so not vectorise.
#define MEANFREE_INLINED __attribute__((always_inline))

/// Before a loop that a GPU must unroll, so that the arrays which it indexes stay in registers.
#ifdef __CUDA_ARCH__
#define MEANFREE_UNROLL _Pragma("unroll")
#else
#define MEANFREE_UNROLL
#endif

namespace meanfree {

/// a b + c with one rounding. The build never contracts by itself, so scalars and packs give the same bits.
template <std::floating_point Real>
MEANFREE_INLINE Real fma(Real a, Real b, Real c) {
  return std::fma(a, b, c);
}

/// c - a b
template <std::floating_point Real>
MEANFREE_INLINE Real fnma(Real a, Real b, Real c) {
  return std::fma(-a, b, c);
}

template <std::floating_point Real>
MEANFREE_INLINE Real sqrt(Real a) {
  return std::sqrt(a);
}

template <std::floating_point Real>
MEANFREE_INLINE Real max(Real a, Real b) {
  return a > b ? a : b;
}

template <std::floating_point Real>
MEANFREE_INLINE Real min(Real a, Real b) {
  return a < b ? a : b;
}

template <std::floating_point Real>
MEANFREE_INLINE Real floor(Real a) {
  return std::floor(a);
}

template <class T>
  requires std::is_arithmetic_v<T>
MEANFREE_INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

template <std::floating_point Real>
MEANFREE_INLINE bool is_nan(Real a) {
  return std::isnan(a);
}

/// Gives a value a name in generated source. An array's values are numbered, or get a word each of a longer name.
template <class T>
MEANFREE_INLINE T named(const char* /*name*/, const T& value) {
  return value;
}

template <int Number>
using Constant = std::integral_constant<int, Number>;

/// Calls `body(i)` for i from `First` to `End` - 1 in steps of `Stride`, with i a compile-time constant.
template <int First, int End, int Stride = 1, class Body>
MEANFREE_INLINE void unroll(const Body& body) {
  if constexpr (First < End) {
    body(Constant<First>{});
    unroll<First + Stride, End, Stride>(body);
  }
}

/// The sum of `Sign{}(i) * term(i)` for i below `Count`, for signs of -1, 0 or 1, with no operation to spare.
template <int Count, class Sign, class Term>
MEANFREE_INLINE auto signed_sum(const Term& term) {
  constexpr auto first_with = [](int sign) {
    int i = 0;
    while (i < Count && Sign{}(i) != sign) ++i;
    return i;
  };
  constexpr int first = first_with(1) < Count ? first_with(1) : first_with(-1);
  auto sum = term(first);
  if constexpr (Sign{}(first) < 0) sum = -sum;
  unroll<0, Count>([&](auto i) {
    if constexpr (i != first && Sign{}(i) > 0) sum = sum + term(i);
    if constexpr (i != first && Sign{}(i) < 0) sum = sum - term(i);
  });
  return sum;
}

}  // namespace meanfree
