#include "meanfree/pairs/cloud.hpp"

#include "meanfree/base/pack.hpp"
#include "meanfree/device/back_ends.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree::pairs {

template <class Real>
Index cluster_size_on(const Device& device) {
  return device.info().kind == DeviceKind::cpu ? Pack<Real>::lanes : 16;
}

template <class Real>
Cloud<Real>::Cloud(Device& device, const Frame& frame)
    : frame(frame),
      keys(device, "keys", 0),
      points(device, "points by slot", 0),
      directory(device, "directory of the keys", 0),
      places(device, "places", 0),
      members(device, "members of the clusters", 0),
      cluster_starts(device, "starts of the clusters", 0),
      values(device, "values by slot", 0),
      moves(device, "longest moves", 2) {}

template <class Real>
void Cloud<Real>::sort(const Points& given) {
  if (given.count > std::numeric_limits<std::int32_t>::max() / 2) {
    throw RunError("a rank's pairs are limited to 2^30 particles with their ghosts; use more ranks");
  }
  owned = given.owned;
  slots = given.count;
  directory_shift = Frame::coarse_bits;
  while ((frame.keys() >> directory_shift) > static_cast<std::uint64_t>(2 * slots + 4096)) ++directory_shift;
  reserve(keys, slots);
  reserve(points, slots);
  reserve(places, slots);
  reserve(members, owned);
  reserve(directory, static_cast<Index>(frame.keys() >> directory_shift) + 2);
  visit_back_end(device(), [&](auto& on) {
    sort_cloud(on, *this, given);
    place_points(on, *this, given, nullptr);
  });
}

template <class Real>
typename Cloud<Real>::Moves Cloud<Real>::update(const Points& given, const Buffer<double>& origins) {
  moves.fill(0);
  visit_back_end(device(), [&](auto& on) { place_points(on, *this, given, &origins); });
  const std::vector<float> squares = moves.read(moves.all());
  return {unit_of<Real>(frame) * std::sqrt(squares[0]), frame.reach.cutoff * std::sqrt(squares[1])};
}

template <class Real>
void Cloud<Real>::list_owned(Buffer<Index>& indices) const {
  reserve(indices, owned);
  visit_back_end(device(), [&](auto& on) { list_owned_points(on, *this, indices); });
}

template Index cluster_size_on<float>(const Device&);
template Index cluster_size_on<double>(const Device&);
template class Cloud<float>;
template class Cloud<double>;

}  // namespace meanfree::pairs
