#include "meanfree/pairs/cloud.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree::pairs {

template <class Real>
Cloud<Real>::Cloud(Device& device, const Frame& frame)
    : frame(frame),
      points(device, "points of the clusters", 0),
      keys(device, "keys of the clusters", 0),
      directory(device, "directory of the keys", 0),
      active_before(device, "active clusters", 0),
      places(device, "places", 0),
      values(device, "values for pairs", 0),
      longest(device, "longest way", 1) {}

template <class Real>
void Cloud<Real>::sort(const Points& given) {
  if (given.count > std::numeric_limits<std::int32_t>::max() / 2) {
    throw RunError("a rank's pairs are limited to 2^30 particles with their ghosts; use more ranks");
  }
  owned = given.owned;
  values_per_point = 0;
  visit_back_end(device(), [&](auto& on) { sort_cloud(on, *this, given); });
  reserve(places, clusters + spare_clusters);
  // The first move counts for nothing, and a CPU's new memory is set anyway.
  if (device().info().kind != DeviceKind::cpu) places.fill({0, clusters}, {});
  update(given);
}

template <class Real>
double Cloud<Real>::update(const Points& given) {
  longest.fill(0);
  visit_back_end(device(), [&](auto& on) { place_points(on, *this, given.positions); });
  return unit_of<Real>(frame) * std::sqrt(longest.read({0, 1})[0]);
}

template <class Real>
double Cloud<Real>::longest_way(const Points& given, const Buffer<double>& origins) {
  longest.fill(0);
  visit_back_end(device(), [&](auto& on) { measure_ways(on, *this, given.positions, origins); });
  return frame.reach.cutoff * std::sqrt(longest.read({0, 1})[0]);
}

template <class Real>
void Cloud<Real>::list_owned(Buffer<Index>& indices) const {
  reserve(indices, owned);
  visit_back_end(device(), [&](auto& on) { list_owned_points(on, *this, indices); });
}

template class Cloud<float>;
template class Cloud<double>;

}  // namespace meanfree::pairs
