// The pairs between two clusters in the lanes of packs, on the CPU.
#pragma once

#include "meanfree/base/pack.hpp"
#include "meanfree/pairs/place.hpp"

namespace meanfree {

/// These two are found through their arguments.
MEANFREE_INLINE Pack<float> difference(Pack<std::int32_t> a, Pack<std::int32_t> b) { return Pack<float>::from(a - b); }
MEANFREE_INLINE Pack<double> difference(Pack<double> a, Pack<double> b) { return a - b; }

namespace pairs {

/// Each 128-bit block of a pack has one own member, and as many of the others as fit. So the others are loaded with no
/// shuffle. Where a pack is too small for all 16 pairs, the own members go in *groups*, and the others in *parts*.
template <class Real>
struct Lanes {
  static constexpr int per_part = Pack<Real>::block_lanes;
  static constexpr int per_group = Pack<Real>::lanes / per_part;
  static constexpr int parts = cluster_size / per_part;
  static constexpr int groups = cluster_size / per_group;

  /// `number(own, other)` in each lane, counted from the start of a group and of a part.
  template <class T, class Number>
  MEANFREE_INLINE static Pack<T> by_lane(const Number& number) {
    std::array<T, Pack<T>::lanes> all;
    unroll<0, Pack<T>::lanes>([&](auto lane) { all[lane] = static_cast<T>(number(lane / per_part, lane % per_part)); });
    return Pack<T>::load(all.data());
  }

  MEANFREE_INLINE static auto is_same_member(int group, int part) {
    const Pack<Real> gaps =
        by_lane<Real>([](int own, int other) { return own - other; }) + Pack<Real>(group * per_group - part * per_part);
    return gaps * gaps < Pack<Real>(0.5);
  }

  /// It reads up to 64 bytes past the members.
  template <class T>
  MEANFREE_INLINE static Pack<T> own(const Members<T>& members, int group) {
    return Pack<T>::load(members.data() + group * per_group)
        .at(by_lane<typename Pack<T>::Integer>([](int own, int /*other*/) { return own; }));
  }

  template <class T>
  MEANFREE_INLINE static Pack<T> other(const Members<T>& members, int part) {
    return Pack<T>::load_block(members.data() + part * per_part);
  }

  MEANFREE_INLINE static auto own(const Places<Real>& places, int group) {
    return std::array{own(places[0], group), own(places[1], group), own(places[2], group)};
  }

  MEANFREE_INLINE static auto other(const Places<Real>& places, int part) {
    return std::array{other(places[0], part), other(places[1], part), other(places[2], part)};
  }
};

}  // namespace pairs
}  // namespace meanfree
