#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

#include <bit>
#include <cstdint>
#include <type_traits>

#include "meanfree/base/real.hpp"

namespace meanfree {

/// IEEE 754 binary16. For storage only.
class Half {
 public:
  Half() = default;

  // NOLINTBEGIN(google-explicit-constructor): widening loses nothing.
#ifdef __CUDACC__
  MEANFREE_INLINE explicit Half(float value) : bits_(__half_as_ushort(__float2half_rn(value))) {}
  MEANFREE_INLINE operator float() const { return __half2float(__ushort_as_half(bits_)); }
#else
  MEANFREE_INLINE explicit Half(float value) : bits_(std::bit_cast<std::uint16_t>(static_cast<_Float16>(value))) {}
  MEANFREE_INLINE operator float() const { return std::bit_cast<_Float16>(bits_); }
#endif
  // NOLINTEND(google-explicit-constructor)

 private:
  std::uint16_t bits_;
};

/// The type in which values that are stored as `Stored` are computed.
template <class Stored>
using ComputedAs = std::conditional_t<std::is_same_v<Stored, Half>, float, Stored>;

}  // namespace meanfree
