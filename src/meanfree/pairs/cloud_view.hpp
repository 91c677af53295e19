#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/pairs/cloud.hpp"

namespace meanfree::pairs {

/// What a kernel holds of a cloud.
template <class On, class Real>
struct CloudView {
  explicit CloudView(const Cloud<Real>& cloud)
      : frame(cloud.frame),
        directory_shift(cloud.directory_shift),
        keys(cloud.keys),
        points(cloud.points),
        directory(cloud.directory),
        places(cloud.places),
        members(cloud.members),
        cluster_starts(cloud.cluster_starts),
        values(cloud.values) {}

  /// Among the members.
  MEANFREE_INLINE Range cluster(Index number) const { return {cluster_starts[number], cluster_starts[number + 1]}; }

  /// The first slot whose key is not below this one, which has no coarse bits.
  MEANFREE_INLINE Index first_from(std::uint64_t key) const {
    Index first = directory[key >> directory_shift];
    if (directory_shift == Frame::coarse_bits) return first;
    for (Index end = directory[(key >> directory_shift) + 1]; first < end;) {
      const Index middle = (first + end) / 2;
      keys[middle] < key ? first = middle + 1 : end = middle;
    }
    return first;
  }

  /// Calls `visit(slots)` for ranges that hold all that was within `radius` of a cluster of `centres` when both were
  /// sorted, in the order of the slots.
  template <class Visit>
  MEANFREE_INLINE void for_each_stretch_near(const CloudView& centres, Index cluster, double radius,
                                             const Visit& visit) const {
    const Range own = centres.cluster(cluster);
    const std::uint64_t first_key = centres.keys[centres.members[own.begin]];
    const Cell first = frame.cell_of(first_key);
    const Index last = first[0] + static_cast<Index>(centres.keys[centres.members[own.end - 1]] - first_key);
    const auto columns = [&](int a) {
      const Index reach = static_cast<Index>(radius / frame.width[a]) + 1;
      return Range{first[a] - reach, first[a] + reach + 1}.clipped({0, frame.counts[a]});
    };
    const auto gap = [&](int a, Index column) {
      return static_cast<double>(
                 std::max<Index>(column > first[a] ? column - first[a] - 1 : first[a] - column - 1, 0)) *
             frame.width[a];
    };
    const Range rows = columns(1);
    const Range layers = columns(2);
    const double per_step = 1 / frame.width[0];
    for (Index z = layers.begin; z < layers.end; ++z) {
      for (Index y = rows.begin; y < rows.end; ++y) {
        const double left = radius * radius - gap(1, y) * gap(1, y) - gap(2, z) * gap(2, z);
        if (left < 0) continue;
        const Index reach = static_cast<Index>(std::sqrt(left) * per_step) + 1;
        const std::uint64_t column = frame.key_of({0, y, z});
        const auto from = [&](Index x) { return first_from(column + (x >> Frame::coarse_bits << Frame::coarse_bits)); };
        visit(Range{from(std::max<Index>(first[0] - reach, 0)),
                    from(std::min(last + reach + (1 << Frame::coarse_bits), Index{1} << frame.x_bits))});
      }
    }
  }

  Frame frame;
  int directory_shift;
  View<On, const std::uint64_t> keys;
  View<On, const std::int32_t> points;
  View<On, const std::int32_t> directory;
  View<On, const Place<Real>> places;
  View<On, const std::int32_t> members;
  View<On, const std::int32_t> cluster_starts;
  View<On, const Real> values;
};

/// Calls `kernel(i)`, which may be much work, for each i below `count`.
template <class On, class Kernel>
void launch_heavy(On& on, std::string_view label, Index count, Index per_task, const Kernel& kernel) {
  if constexpr (On::kind == DeviceKind::cpu) {
    launch(on, label, WorkDivision<1>{{count}, {1}, per_task}, kernel);
  } else {
    launch(on, label, count, kernel);
  }
}

}  // namespace meanfree::pairs
