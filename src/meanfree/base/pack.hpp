// `Pack<T>`: as many values as one vector register of the build's CPU holds, with operators.
#pragma once

#include <hwy/highway.h>

#include <bit>
#include <cstring>
#include <tuple>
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
  using IntegerTag = hn::RebindToSigned<Tag>;
  using HalfTag = hn::Rebind<hwy::float16_t, Tag>;

 public:
  static constexpr Index lanes = hn::MaxLanes(Tag{});

  /// Shuffles within blocks of 128 bits are the cheap ones.
  static constexpr int block_lanes = 16 / sizeof(T);

  /// A condition in each lane.
  struct Mask {
    hn::Mask<Tag> raw;

    /// True in the lanes whose bits are set.
    static Mask from_bits(std::uint64_t bits) {
      const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
      return {hn::LoadMaskBits(Tag{}, bytes.data())};
    }

    std::uint64_t bits() const {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(Tag{}, raw, bytes.data());
      return std::bit_cast<std::uint64_t>(bytes);
    }

    bool any() const { return !hn::AllFalse(Tag{}, raw); }
    Index count() const { return static_cast<Index>(hn::CountTrue(Tag{}, raw)); }
    friend Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
    friend Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
  };

  /// As wide as `T`.
  using Integer = hwy::MakeSigned<T>;

  Pack() = default;
  explicit Pack(double value) : v_(hn::Set(Tag{}, static_cast<T>(value))) {}

  static Pack all(T value) { return wrap(hn::Set(Tag{}, value)); }

  /// From whole numbers, by their values or by their bits.
  static Pack from(Pack<Integer> whole) { return wrap(hn::ConvertTo(Tag{}, whole.v_)); }
  static Pack from_bits(Pack<Integer> bits) { return wrap(hn::BitCast(Tag{}, bits.v_)); }
  Pack<Integer> bits() const { return Pack<Integer>::wrap(hn::BitCast(IntegerTag{}, v_)); }

  /// Cut to whole numbers.
  Pack<Integer> whole() const { return Pack<Integer>::wrap(hn::ConvertTo(IntegerTag{}, v_)); }

  /// In each lane, the lane of this pack that its index names.
  Pack at(Pack<Integer> indices) const { return wrap(hn::TableLookupLanes(v_, hn::IndicesFromVec(Tag{}, indices.v_))); }

  static Pack load(const T* from) { return wrap(hn::LoadU(Tag{}, from)); }
  static Pack load(const Half* from) {
    return wrap(hn::PromoteTo(Tag{}, hn::LoadU(HalfTag{}, reinterpret_cast<const hwy::float16_t*>(from))));
  }

  /// The same numbers in each block.
  static Pack load_block(const T* from) { return wrap(hn::LoadDup128(Tag{}, from)); }

  /// The first `count` lanes, with zero in the others, whose memory need not exist.
  static Pack load_first(const T* from, Index count) {
#if HWY_MEM_OPS_MIGHT_FAULT
    std::array<T, lanes> all{};
    std::copy_n(from, std::min(count, lanes), all.begin());
    return load(all.data());
#else
    return wrap(hn::MaskedLoad(hn::FirstN(Tag{}, count), Tag{}, from));
#endif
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

  /// Cut to whole numbers.
  void store(Integer* to) const
    requires std::floating_point<T>
  {
    whole().store(to);
  }

  /// From memory, where this puts the pack.
  T lane(Index i) const {
    T value;
    std::memcpy(&value, reinterpret_cast<const std::byte*>(this) + i * sizeof(T), sizeof(T));
    return value;
  }

  /// The chosen lanes, moved to the front. The others hold anything.
  Pack compressed(Mask chosen) const { return wrap(hn::Compress(v_, chosen.raw)); }

  /// The first lanes, moved to the chosen ones. The others hold anything.
  Pack expanded(Mask chosen) const {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (std::same_as<T, float>) return wrap({_mm512_maskz_expand_ps(chosen.raw.raw, v_.raw)});
#endif
    const hn::RebindToUnsigned<Tag> tag;
    std::array<hwy::MakeUnsigned<T>, lanes> lower;
    unroll<0, lanes>([&](auto lane) { lower[lane] = (1U << lane) - 1; });
    const auto before = hn::PopulationCount(hn::And(hn::Set(tag, chosen.bits()), hn::LoadU(tag, lower.data())));
    return at(Pack<Integer>::wrap(hn::BitCast(IntegerTag{}, before)));
  }

  /// This pack with zero in the lanes from `count` on.
  Pack first(Index count) const { return wrap(hn::IfThenElseZero(hn::FirstN(Tag{}, count), v_)); }
  T sum() const { return hn::GetLane(hn::SumOfLanes(Tag{}, v_)); }
  T largest() const { return hn::GetLane(hn::MaxOfLanes(Tag{}, v_)); }

  /// In each lane, the sum of its block.
  Pack sum_in_blocks() const {
    const Vector twos = hn::Add(v_, hn::Reverse2(Tag{}, v_));
    if constexpr (block_lanes == 2) {
      return wrap(twos);
    } else {
      return wrap(hn::Add(twos, hn::Shuffle1032(twos)));
    }
  }

  /// Adds up the blocks, and stores that one.
  void store_sum_of_blocks(T* to) const { store_folded(Tag{}, v_, to); }

  friend Pack operator+(Pack a, Pack b) { return wrap(hn::Add(a.v_, b.v_)); }
  friend Pack operator-(Pack a, Pack b) { return wrap(hn::Sub(a.v_, b.v_)); }
  friend Pack operator*(Pack a, Pack b) { return wrap(hn::Mul(a.v_, b.v_)); }
  friend Pack operator/(Pack a, Pack b) { return wrap(hn::Div(a.v_, b.v_)); }
  friend Pack operator-(Pack a) { return wrap(hn::Neg(a.v_)); }
  friend Pack operator&(Pack a, Pack b) { return wrap(hn::And(a.v_, b.v_)); }
  friend Pack operator|(Pack a, Pack b) { return wrap(hn::Or(a.v_, b.v_)); }
  friend Pack operator>>(Pack a, int bits) { return wrap(hn::ShiftRightSame(a.v_, bits)); }
  friend Pack fma(Pack a, Pack b, Pack c) { return wrap(hn::MulAdd(a.v_, b.v_, c.v_)); }
  friend Pack fnma(Pack a, Pack b, Pack c) { return wrap(hn::NegMulAdd(a.v_, b.v_, c.v_)); }
  friend Pack sqrt(Pack a) { return wrap(hn::Sqrt(a.v_)); }
  friend Pack max(Pack a, Pack b) { return wrap(hn::Max(a.v_, b.v_)); }
  friend Pack min(Pack a, Pack b) { return wrap(hn::Min(a.v_, b.v_)); }
  friend Pack floor(Pack a) { return wrap(hn::Floor(a.v_)); }
  friend Mask operator<(Pack a, Pack b) { return {hn::Lt(a.v_, b.v_)}; }
  friend Mask operator>(Pack a, Pack b) { return {hn::Gt(a.v_, b.v_)}; }
  friend Mask operator<=(Pack a, Pack b) { return {hn::Le(a.v_, b.v_)}; }
  friend Pack select(Mask where, Pack a, Pack b) { return wrap(hn::IfThenElse(where.raw, a.v_, b.v_)); }

  /// Lane j of pack i becomes lane i of pack j. What only serves packs that are not used afterwards costs nothing.
  MEANFREE_INLINE static void transpose(std::array<Pack, lanes>& packs) {
    // Whole blocks go to their places first.
    constexpr int block = block_lanes;
    static_assert(lanes <= 4 * block);
    if constexpr (lanes >= 2 * block) {
      pair_up<lanes / 2>(packs, [](Vector a, Vector b) {
        return std::pair{hn::ConcatLowerLower(Tag{}, b, a), hn::ConcatUpperUpper(Tag{}, b, a)};
      });
    }
    if constexpr (lanes == 4 * block) {
      pair_up<block>(packs, [](Vector a, Vector b) {
        return std::pair{hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), a),
                         hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(a))};
      });
    }
    transpose_in_blocks(packs);
  }

  /// Lane i of pack n is number n of the block at `address(i)`.
  template <class Address>
  MEANFREE_INLINE static std::array<Pack, block_lanes> load_columns(const Address& address) {
    std::array<Pack, block_lanes> packs;
#pragma GCC unroll 16
    for (int i = 0; i < lanes; ++i) {
      const Vector loaded = hn::LoadDup128(Tag{}, address(i));
      Vector& pack = packs[i % block_lanes].v_;
      pack = i < block_lanes ? loaded : hn::IfThenElse(hn::Not(hn::FirstN(Tag{}, i - i % block_lanes)), loaded, pack);
    }
    transpose_in_blocks(packs);
    return packs;
  }

 private:
  template <class Other>
  friend class Pack;

  /// Replaces each two packs that lie `Distance` apart by the two that `shuffle` makes of them.
  template <int Distance, std::size_t Count, class Shuffle>
  MEANFREE_INLINE static void pair_up(std::array<Pack, Count>& packs, const Shuffle& shuffle) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Count; ++i) {
      if ((i & Distance) == 0)
        std::tie(packs[i].v_, packs[i + Distance].v_) = shuffle(packs[i].v_, packs[i + Distance].v_);
    }
  }

  template <std::size_t Count>
  MEANFREE_INLINE static void transpose_in_blocks(std::array<Pack, Count>& packs) {
    const auto interleave = [](Vector a, Vector b) {
      return std::pair{hn::InterleaveLower(Tag{}, a, b), hn::InterleaveUpper(Tag{}, a, b)};
    };
    if constexpr (block_lanes >= 4) pair_up<2>(packs, interleave);
    if constexpr (block_lanes >= 2) pair_up<1>(packs, interleave);
  }

  template <class Part>
  MEANFREE_INLINE static void store_folded(Part part, hn::Vec<Part> v, T* to) {
    if constexpr (hn::MaxLanes(Part{}) == block_lanes) {
      hn::StoreU(v, part, to);
    } else {
      constexpr hn::Half<Part> half;
      store_folded(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)), to);
    }
  }

  static Pack wrap(Vector v) {
    Pack pack;
    pack.v_ = v;
    return pack;
  }

  Vector v_;
};

}  // namespace meanfree
