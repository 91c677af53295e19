#pragma once

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// The size of an array along 1 to 3 axes. In its linear order, the first axis runs fastest.
template <int N>
struct Extent {
  static_assert(N >= 1 && N <= 3);
  using Position = std::array<Index, N>;

  Position sizes;

  MEANFREE_INLINE Index operator[](int axis) const { return sizes[axis]; }

  MEANFREE_INLINE Index count() const {
    Index product = 1;
    for (int a = 0; a < N; ++a) product *= sizes[a];
    return product;
  }

  MEANFREE_INLINE bool contains(const Position& position) const {
    bool inside = true;
    for (int a = 0; a < N; ++a) inside = inside && position[a] >= 0 && position[a] < sizes[a];
    return inside;
  }

  MEANFREE_INLINE Index linear(const Position& position) const {
    Index number = position[N - 1];
    for (int a = N - 2; a >= 0; --a) number = number * sizes[a] + position[a];
    return number;
  }

  /// The inverse of `linear`. It divides in the type of `number`: on a GPU, 32 bits are far quicker than 64.
  template <std::integral Number>
  MEANFREE_INLINE Position position(Number number) const {
    Position found;
    for (int a = 0; a < N - 1; ++a) {
      found[a] = number % static_cast<Number>(sizes[a]);
      number /= static_cast<Number>(sizes[a]);
    }
    found[N - 1] = number;
    return found;
  }
};

template <std::integral... Size>
Extent(Size...) -> Extent<sizeof...(Size)>;

}  // namespace meanfree
