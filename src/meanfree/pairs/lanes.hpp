// A cluster's members in the lanes of packs, on the CPU.
#pragma once

#include "meanfree/base/pack.hpp"
#include "meanfree/pairs/place.hpp"

namespace meanfree {

/// These two are found through their first argument.
MEANFREE_INLINE Pack<float> difference(Pack<std::int32_t> a, std::int32_t b) {
  return Pack<float>::from(a - Pack<std::int32_t>::all(b));
}

MEANFREE_INLINE Pack<double> difference(Pack<double> a, double b) { return a - Pack<double>::all(b); }

namespace pairs {

/// `number(member)` for the members of a cluster. Lanes past those repeat the last.
template <class T, class Number>
MEANFREE_INLINE Pack<T> in_lanes(Range members, const Number& number) {
  std::array<T, Pack<T>::lanes> all;
  for (Index lane = 0; lane < Pack<T>::lanes; ++lane)
    all[lane] = static_cast<T>(number(std::min(members.begin + lane, members.end - 1)));
  return Pack<T>::load(all.data());
}

template <class Real, class Cloud>
MEANFREE_INLINE std::array<Pack<Coordinate<Real>>, 3> coordinates_in_lanes(const Cloud& cloud, Range members) {
  const auto along = [&](int a) {
    return in_lanes<Coordinate<Real>>(members, [&](Index member) { return cloud.places[cloud.members[member]][a]; });
  };
  return {along(0), along(1), along(2)};
}

}  // namespace pairs
}  // namespace meanfree
