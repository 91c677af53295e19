#pragma once

#include <bit>

#include "meanfree/domain/item_view.hpp"

namespace meanfree {

/// What a kernel holds of a neighbour list. A particle's neighbours are the other particles and ghosts that are nearer
/// than the cutoff, and `apart` is its position less the neighbour's.
template <class On, class Real, int Dimensions>
struct NeighbourView {
  using Vector = Vec<Real, Dimensions>;

  ItemView<On, Vector> positions;
  Real cutoff_squared;
  View<On, const std::int32_t> counts;
  View<On, const std::int32_t> lists;
  Index room;  ///< In each list.

  /// Calls `visit(j, apart)` for each neighbour of an owned particle.
  template <class Visit>
  MEANFREE_INLINE void for_each(Index i, const Visit& visit) const {
    const Vector own = positions.get(i);
    for (Index k = 0, end = counts[i]; k < end; ++k) {
      const Index j = lists[place(i, k, room)];
      const Vector apart = own - positions.get(j);
      if (dot(apart, apart) < cutoff_squared) visit(j, apart);
    }
  }

  /// The sum of `term(j, apart)`, a scalar, vector or tensor. On `cpu` this is several times faster than `for_each`,
  /// since it takes many neighbours at once. So `term` must change nothing: it is also called for some that do not
  /// count.
  template <class Term>
  MEANFREE_INLINE auto sum(Index i, const Term& term) const {
    using Sum = decltype(term(i, Vector{}));
    if constexpr (On::kind == DeviceKind::cpu) {
      return sum_in_lanes<Sum>(i, term);
    } else {
      Sum total{};
      for_each(i, [&](Index j, const Vector& apart) { total += term(j, apart); });
      return total;
    }
  }

  /// On a GPU, the lists of 32 particles are interleaved, so that neighbouring threads read neighbouring entries.
  MEANFREE_INLINE static Index place(Index i, Index k, Index room) {
    return On::kind == DeviceKind::cpu ? i * room + k : ((i >> 5) * room + k) << 5 | (i & 31);
  }

 private:
  /// Gathers first, into an array for each axis, and leaves a loop without branches to the compiler's vectoriser.
  template <class Sum, class Term>
  Sum sum_in_lanes(Index i, const Term& term) const {
    using Number = NumberOf<Sum>;
    using Bits = std::conditional_t<sizeof(Number) == 4, std::int32_t, std::int64_t>;
    constexpr int lanes = 16;
    constexpr int batch = 16 * lanes;
    constexpr int numbers = int{sizeof(Sum)} / int{sizeof(Number)};
    const Vector own = positions.get(i);
    Number sums[numbers][lanes] = {};
    for (Index first = 0, end = counts[i]; first < end; first += batch) {
      const int count = static_cast<int>(std::min<Index>(end - first, batch));
      const std::int32_t* listed = &lists[place(i, first, room)];
      alignas(64) Real others[Dimensions][batch];
      for (int k = 0; k < count; k += lanes) {
        for (int lane = k; lane < k + lanes; ++lane) {
          const Vector other = positions.get(listed[lane]);
          for (int a = 0; a < Dimensions; ++a) others[a][lane] = other[a];
        }
      }
      for (int k = 0; k < count; k += lanes) {
#ifndef __CUDACC__
#pragma GCC unroll 1
#endif
        for (int lane = 0; lane < lanes; ++lane) {
          const Vector apart = Vector::from([&](int a) { return own[a] - others[a][k + lane]; });
          const Bits mask =
              -(static_cast<Bits>(dot(apart, apart) < cutoff_squared) & static_cast<Bits>(k + lane < count));
          Sum value = term(Index{listed[k + lane]}, apart);
          for_each_number(value, 0, [&](Number number, Index n) {
            sums[n][lane] += std::bit_cast<Number>(std::bit_cast<Bits>(number) & mask);
          });
        }
      }
    }
    Sum total;
    for_each_number(total, 0, [&](Number& number, Index n) {
      unroll<0, 4>([&](auto level) {
        for (int lane = 0; lane < (lanes / 2 >> level); ++lane) sums[n][lane] += sums[n][lane + (lanes / 2 >> level)];
      });
      number = sums[n][0];
    });
    return total;
  }
};

}  // namespace meanfree
