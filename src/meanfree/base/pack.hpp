// `Pack<T>`: as many values as one vector register of the build's CPU holds, with operators.
#pragma once

#include <hwy/highway.h>

#include <type_traits>

#include "meanfree/base/half.hpp"
#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
class Pack {
  using Tag = hn::ScalableTag<T>;
  using Vector = hn::Vec<Tag>;
  using HalfTag = hn::Rebind<hwy::float16_t, Tag>;

 public:
  static constexpr Index lanes = hn::MaxLanes(Tag{});

  Pack() = default;
  explicit Pack(double value) : v_(hn::Set(Tag{}, static_cast<T>(value))) {}

  static Pack load(const T* from) { return wrap(hn::LoadU(Tag{}, from)); }
  static Pack load(const Half* from) {
    return wrap(hn::PromoteTo(Tag{}, hn::LoadU(HalfTag{}, reinterpret_cast<const hwy::float16_t*>(from))));
  }

  void store(T* to) const { hn::StoreU(v_, Tag{}, to); }
  void store(Half* to) const {
    hn::StoreU(hn::DemoteTo(HalfTag{}, v_), HalfTag{}, reinterpret_cast<hwy::float16_t*>(to));
  }

  /// Stores the first `count` lanes, and does not touch the memory of the others.
  void store_first(T* to, Index count) const { hn::BlendedStore(v_, hn::FirstN(Tag{}, count), Tag{}, to); }
  void store_first(Half* to, Index count) const {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    using Bits = hn::RebindToUnsigned<HalfTag>;
    hn::BlendedStore(hn::BitCast(Bits{}, hn::DemoteTo(HalfTag{}, v_)), hn::FirstN(Bits{}, count), Bits{},
                     reinterpret_cast<std::uint16_t*>(to));
#else
    // Without a masked 16-bit store, Highway may rewrite the other lanes, which another thread can own.
    std::array<Half, lanes> all;
    store(all.data());
    std::copy_n(all.begin(), count, to);
#endif
  }

  /// This pack with zero in the lanes from `count` on.
  Pack first(Index count) const { return wrap(hn::IfThenElseZero(hn::FirstN(Tag{}, count), v_)); }
  T sum() const { return hn::GetLane(hn::SumOfLanes(Tag{}, v_)); }
  T largest() const { return hn::GetLane(hn::MaxOfLanes(Tag{}, v_)); }

  friend Pack operator+(Pack a, Pack b) { return wrap(hn::Add(a.v_, b.v_)); }
  friend Pack operator-(Pack a, Pack b) { return wrap(hn::Sub(a.v_, b.v_)); }
  friend Pack operator*(Pack a, Pack b) { return wrap(hn::Mul(a.v_, b.v_)); }
  friend Pack operator/(Pack a, Pack b) { return wrap(hn::Div(a.v_, b.v_)); }
  friend Pack operator-(Pack a) { return wrap(hn::Neg(a.v_)); }
  friend Pack fma(Pack a, Pack b, Pack c) { return wrap(hn::MulAdd(a.v_, b.v_, c.v_)); }
  friend Pack sqrt(Pack a) { return wrap(hn::Sqrt(a.v_)); }
  friend Pack max(Pack a, Pack b) { return wrap(hn::Max(a.v_, b.v_)); }

 private:
  static Pack wrap(Vector v) {
    Pack pack;
    pack.v_ = v;
    return pack;
  }

  Vector v_;
};

}  // namespace meanfree
