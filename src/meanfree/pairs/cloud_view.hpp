#pragma once

#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/device/kernel.hpp"
#include "meanfree/pairs/cloud.hpp"

namespace meanfree::pairs {

/// What a kernel holds of a cloud to search it.
template <class On, class Real>
struct CloudView {
  explicit CloudView(const Cloud<Real>& cloud)
      : frame(cloud.frame),
        clusters(cloud.clusters),
        directory_shift(cloud.directory_shift),
        keys(cloud.keys),
        directory(cloud.directory),
        active_before(cloud.active_before),
        places(cloud.places) {}

  MEANFREE_INLINE Index active_among(Range some) const { return active_before[some.end] - active_before[some.begin]; }
  MEANFREE_INLINE bool is_active(Index cluster) const { return active_among({cluster, cluster + 1}) > 0; }

  /// The first cluster whose last key is not below this one, which has no coarse bits.
  MEANFREE_INLINE Index first_from(std::uint64_t key) const {
    Index first = directory[key >> directory_shift];
    if (directory_shift == Frame::coarse_bits) return first;
    for (Index end = directory[(key >> directory_shift) + 1]; first < end;) {
      const Index middle = (first + end) / 2;
      keys[middle][1] < key ? first = middle + 1 : end = middle;
    }
    return first;
  }

  /// Calls `visit(clusters)` for rising ranges that hold all that was, at sorting, within the listed radius of a
  /// cluster with these keys.
  template <class Visit>
  MEANFREE_INLINE void for_each_stretch_near(const std::array<std::uint64_t, 2>& ends, const Visit& visit) const {
    constexpr Index coarse = Index{1} << Frame::coarse_bits;
    const Cell first = frame.cell_of(ends[0]);
    const Index last = first[0] + static_cast<Index>(ends[1] - ends[0]);
    const auto around = [&](int a, Index reach) {
      return Range{first[a] - reach, first[a] + reach + 1}.clipped({0, frame.counts[a]});
    };
    const Range layers = around(2, frame.layers);
    for (Index z = layers.begin; z < layers.end; ++z) {
      const Index layer = std::abs(z - first[2]);
      const Range rows = around(1, frame.rows[layer]);
      for (Index y = rows.begin; y < rows.end; ++y) {
        const Index reach = frame.steps[layer][std::abs(y - first[1])];
        const std::uint64_t column = frame.key_of({0, y, z});
        const std::uint64_t past = column + (std::min(last + reach + coarse, Index{1} << frame.x_bits) & -coarse);
        const Index end = first_from(past);
        visit(Range{first_from(column + (std::max<Index>(first[0] - reach, 0) & -coarse)),
                    end + (keys[end][0] < past ? 1 : 0)});
      }
    }
  }

  Frame frame;
  Index clusters;
  int directory_shift;
  View<On, const std::array<std::uint64_t, 2>> keys;
  View<On, const std::int32_t> directory;
  View<On, const std::int32_t> active_before;
  View<On, const Places<Real>> places;
};

/// Calls `kernel(range)` for ranges that cover `count`. On a CPU they hold `per_task`, and on a GPU one each.
template <class On, class Kernel>
struct InRanges {
  Index count;
  Index per_task;
  Kernel kernel;

  MEANFREE_INLINE void operator()(Index task) const {
    kernel(Range{task * per_task, std::min((task + 1) * per_task, count)});
  }
};

/// Calls `kernel(i)`, which is much work on a CPU, for each i below `count`.
template <class On, class Kernel>
void launch_tasks(On& on, std::string_view label, Index count, const Kernel& kernel) {
  if constexpr (On::kind == DeviceKind::cpu) {
    launch(on, label, WorkDivision<1>{{count}, {1}, 1}, kernel);
  } else {
    launch(on, label, count, kernel);
  }
}

/// On a CPU, each thread gets one range, so that it keeps its part of the arrays in its cache.
template <class On, class Kernel>
void launch_in_ranges(On& on, std::string_view label, Index count, const Kernel& kernel) {
  const Index per_task = On::kind == DeviceKind::cpu ? std::max<Index>(divide_up(count, cpu::threads()), 256) : 1;
  launch_tasks(on, label, divide_up(count, per_task), InRanges<On, Kernel>{count, per_task, kernel});
}

}  // namespace meanfree::pairs
