// Sums over pairs on the CPU: all pairs between two clusters at once, with no gathers.
#pragma once

#include "meanfree/pairs/lanes.hpp"
#include "meanfree/pairs/sum_view.hpp"

namespace meanfree::pairs {

/// The calling thread's own memory, aligned for packs. It is all zero, and the caller must leave it so.
void* zeroed_scratch(std::size_t bytes);

/// A thread takes a band. If the list is halved, a cluster's sums as the other of a pair stay in the lanes where they
/// arise, in a ring, until its own turn comes.
template <class Real, class AnyLaw, class Take, bool IsHalved>
struct SumBand : SumView<Cpu, Real, AnyLaw, Take> {
  using In = Lanes<Real>;
  using Values = Pack<Real>;
  using Sums = std::array<Values, AnyLaw::results>;
  using Lent = std::array<Sums, In::parts>;

  /// What is summed for a cluster that has had its turn, or is another band's, goes to one of so many places past the
  /// ring. One place would make each sum wait for the one before.
  static constexpr std::uint32_t drains = 8;

  View<Cpu, const Range> bands;
  std::uint32_t ring_size;  ///< A power of two.

  [[gnu::flatten]] void operator()(Index task) const {
    const Range band = bands[task];
    Lent* const ring = IsHalved ? static_cast<Lent*>(zeroed_scratch((ring_size + drains) * sizeof(Lent))) : nullptr;
    for (Index cluster = band.begin; cluster < band.end; ++cluster) {
      const Span span = this->spans[cluster];
      Lent totals;
      for (Sums& sums : totals) sums.fill(Values(0));
      if constexpr (IsHalved) std::swap(totals, ring[cluster & (ring_size - 1)]);
      for (int group = 0; group < In::groups && span.near > 0; ++group)
        add_own(sum_group(cluster, group, span, ring, band.end), group, totals);
      hand_over(cluster, totals);
    }
    if constexpr (IsHalved) std::memset(static_cast<void*>(ring + ring_size), 0, drains * sizeof(Lent));
  }

  MEANFREE_INLINE Sums sum_group(Index cluster, int group, Span span, Lent* ring, Index band_end) const {
    const auto own = In::own(this->own_places[cluster], group);
    Pair<Values, AnyLaw> pair;
    pair.unit = Values::all(this->unit);
    unroll<0, AnyLaw::own_values>(
        [&](auto n) { pair.own[n] = In::own(this->own_values[cluster * AnyLaw::own_values + n], group); });
    const Values cutoff_squared = Values::all(this->cutoff_squared);
    const auto next = static_cast<std::uint32_t>(cluster + 1);
    const auto ahead = static_cast<std::uint32_t>(band_end) - next;
    Sums sums;
    sums.fill(Values(0));
    for (Index i = span.first; i < span.first + span.near; ++i) {
      const auto other = static_cast<std::uint32_t>(this->near[i]);
      // Without a branch, which the CPU could not predict.
      const std::uint32_t is_ahead = other - next < ahead ? ~0U : 0U;
      const std::uint32_t place = (other & (ring_size - 1) & is_ahead) | ((ring_size + other % drains) & ~is_ahead);
      unroll<0, In::parts>([&](auto part) MEANFREE_INLINED {
        unroll<0, AnyLaw::other_values>([&](auto n) {
          pair.other[n] = In::other(this->other_values[Index{other} * AnyLaw::other_values + n], part);
        });
        pair.measure(own, In::other(this->other_places[other], part), cutoff_squared);
        Sums added = sums;
        if constexpr (IsHalved) {
          Sums& lent = ring[place][part];
          Sums others = lent;
          add_to_both(this->law, pair, added, others);
          keep_near(pair, others, lent);
        } else {
          add_to_one(this->law, pair, added);
        }
        keep_near(pair, added, sums);
      });
    }
    return sums;
  }

  MEANFREE_INLINE static void keep_near(const Pair<Values, AnyLaw>& pair, const Sums& added, Sums& sums) {
    unroll<0, AnyLaw::results>([&](auto n) { sums[n] = select(pair.is_near, added[n], sums[n]); });
  }

  /// Moves a group's sums into the lanes where its members are the others.
  MEANFREE_INLINE static void add_own(const Sums& sums, int group, Lent& totals) {
    const Values offsets = In::template by_lane<Real>([](int own, int other) { return own - other; });
    unroll<0, In::parts>([&](auto part) MEANFREE_INLINED {
      const Values gaps = offsets + Values(group * In::per_group - part * In::per_part);
      const auto is_same = gaps * gaps < Values(0.5);
      unroll<0, AnyLaw::results>([&](auto n) {
        totals[part][n] = select(is_same, totals[part][n] + sums[n].sum_in_blocks(), totals[part][n]);
      });
    });
  }

  MEANFREE_INLINE void hand_over(Index cluster, const Lent& totals) const {
    std::array<Members<Real>, AnyLaw::results> all;
    unroll<0, In::parts * AnyLaw::results>([&](auto n) {
      totals[n % In::parts][n / In::parts].store_sum_of_blocks(&all[n / In::parts][n % In::parts * In::per_part]);
    });
    for (int member = 0; member < cluster_size; ++member) {
      const Index point = this->points[cluster][member];
      if (point < this->owned) this->take(point, of_member(all, member));
    }
  }
};

template <class Real, class AnyLaw, class Take>
void launch_sum(Cpu& on, std::string_view label, const List<Real>& list, const AnyLaw& law, const Take& take) {
  const auto run = [&](auto is_halved) {
    launch_tasks(on, label, list.bands.size(),
                 SumBand<Real, AnyLaw, Take, is_halved>{
                     {list, law, take}, list.bands, std::bit_ceil(static_cast<std::uint32_t>(list.furthest_ahead + 1))});
  };
  if constexpr (AnyLaw::own_values == AnyLaw::other_values) {
    if (list.is_halved) return run(std::true_type{});
  }
  run(std::false_type{});
}

}  // namespace meanfree::pairs
