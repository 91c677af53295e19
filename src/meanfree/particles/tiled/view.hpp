#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/particles/tiled/pool.hpp"

namespace meanfree::tiled {

/// What a kernel holds of a pool.
template <class On, class Real>
struct PoolView {
  explicit PoolView(Pool<Real>& pool)
      : numbers{{pool.numbers[0], pool.numbers[1], pool.numbers[2], pool.numbers[3], pool.numbers[4], pool.numbers[5],
                 pool.numbers[6], pool.numbers[7]}},
        ids(pool.ids),
        segments(pool.segments_on_device) {}

  MEANFREE_INLINE Particle<Real> get(Index i, Index bin = 0) const {
    Particle<Real> particle{{}, ids.get(i), bin};
    unroll<0, number_count>([&](auto n) { particle.numbers[n] = numbers[n].get(i); });
    return particle;
  }

  MEANFREE_INLINE void set(Index i, const Particle<Real>& particle) const {
    unroll<0, number_count>([&](auto n) { numbers[n].set(i, particle.numbers[n]); });
    ids.set(i, particle.id);
  }

  MEANFREE_INLINE std::array<Real, 3> cell_of(Index i) const { return decode_cell(numbers[cell].get(i)); }

  /// The offset or the momentum.
  MEANFREE_INLINE std::array<Real, 3> vector(Number first, Index i) const {
    return {numbers[first].get(i), numbers[first + 1].get(i), numbers[first + 2].get(i)};
  }

  std::array<View<On, Real>, number_count> numbers;
  View<On, Index> ids;
  View<On, const Segment> segments;
};

}  // namespace meanfree::tiled
