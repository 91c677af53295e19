#pragma once

#include "meanfree/device/buffer.hpp"
#include "meanfree/pairs/place.hpp"

namespace meanfree::pairs {

/// Points as the pair engine reads them: in the order of their keys, in *clusters*. A cluster that is not full has
/// fillers, which lie far from all that is near it. One is *active* if it has an owned point.
template <class Real>
class Cloud {
 public:
  static constexpr std::int32_t filler = std::numeric_limits<std::int32_t>::max();

  /// The array holds three coordinates for each point. The owned ones come first.
  struct Points {
    const Buffer<double>& positions;
    Index owned;
    Index count;
  };

  Cloud(Device& device, const Frame& frame);

  /// Throws a RunError for a point that lies far outside the box.
  void sort(const Points& given);

  /// For the same points, in new places. Returns the longest way that one came.
  double update(const Points& given);

  /// That an owned point has come from these places. One that is not finite counts as very long.
  double longest_way(const Points& given, const Buffer<double>& origins);

  /// The owned points in the order of their clusters, in which a set keeps them for the sake of the cache.
  void list_owned(Buffer<Index>& indices) const;

  Device& device() const { return points.device(); }

  Frame frame;
  Index owned = 0;
  Index clusters = 0;
  Buffer<Members<std::int32_t>> points;
  Buffer<std::array<std::uint64_t, 2>> keys;  ///< Of a cluster's first and last point.
  Buffer<std::int32_t> directory;             ///< For each value of a key's high bits, the first cluster to reach it.
  int directory_shift = 0;
  Buffer<std::int32_t> active_before;  ///< By cluster, and for their end.
  Buffer<Places<Real>> places;
  Buffer<Members<Real>> values;  ///< What a law reads of the points. See `set_values`.
  int values_per_point = 0;
  Buffer<float> longest;  ///< The square of a way.
};

/// Arrays by cluster have so many more entries, which a pack may read.
inline constexpr Index spare_clusters = 4;

template <class On, class Real>
void sort_cloud(On& on, Cloud<Real>& cloud, const typename Cloud<Real>::Points& given);

template <class On, class Real>
void place_points(On& on, Cloud<Real>& cloud, const Buffer<double>& positions);

template <class On, class Real>
void measure_ways(On& on, Cloud<Real>& cloud, const Buffer<double>& positions, const Buffer<double>& origins);

template <class On, class Real>
void list_owned_points(On& on, const Cloud<Real>& cloud, Buffer<Index>& indices);

}  // namespace meanfree::pairs
