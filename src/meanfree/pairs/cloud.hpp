#pragma once

#include "meanfree/device/buffer.hpp"
#include "meanfree/pairs/place.hpp"

namespace meanfree::pairs {

/// Points as the pair engine reads them. Each has a *slot*, in the order of its key. The owned ones, which come first
/// among the points, are also grouped into *clusters*, whose members a CPU takes in the lanes of a pack.
template <class Real>
class Cloud {
 public:
  /// The arrays hold three coordinates for each point, and any kind.
  struct Points {
    const Buffer<double>& positions;
    const Buffer<std::int32_t>* kinds;
    Index owned;
    Index count;
  };

  /// The longest ways that points have come. One that is not finite counts as infinite.
  struct Moves {
    double since_update = 0;
    double of_owned = 0;  ///< From their origins.
  };

  Cloud(Device& device, const Frame& frame);

  /// Throws a RunError for a point that lies far outside the box.
  void sort(const Points& points);

  /// For the same points, in new places.
  Moves update(const Points& points, const Buffer<double>& origins);

  /// The owned points in the order of their slots, in which a set keeps them for the sake of the cache.
  void list_owned(Buffer<Index>& indices) const;

  Device& device() const { return keys.device(); }

  Frame frame;
  Index owned = 0;
  Index slots = 0;
  Index clusters = 0;
  Buffer<std::uint64_t> keys;
  Buffer<std::int32_t> points;     ///< By slot.
  Buffer<std::int32_t> directory;  ///< The first slot for each value of a key's high bits.
  int directory_shift = 0;
  Buffer<Place<Real>> places;
  Buffer<std::int32_t> members;         ///< The slots of the owned points.
  Buffer<std::int32_t> cluster_starts;  ///< Among those.
  Buffer<Real> values;                  ///< By slot: what a law reads of a point. See `set_values`.
  Buffer<float> moves;
};

/// How many points a cluster has on a device.
template <class Real>
Index cluster_size_on(const Device& device);

template <class On, class Real>
void sort_cloud(On& on, Cloud<Real>& cloud, const typename Cloud<Real>::Points& points);

/// Without origins, it sets the places anew and measures no moves.
template <class On, class Real>
void place_points(On& on, Cloud<Real>& cloud, const typename Cloud<Real>::Points& points,
                  const Buffer<double>* origins);

template <class On, class Real>
void list_owned_points(On& on, const Cloud<Real>& cloud, Buffer<Index>& indices);

}  // namespace meanfree::pairs
