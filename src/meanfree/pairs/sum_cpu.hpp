// Sums over pairs on the CPU: all pairs between two clusters at once, with no gathers.
#pragma once

#include "meanfree/pairs/lanes.hpp"
#include "meanfree/pairs/queue.hpp"
#include "meanfree/pairs/sum_view.hpp"

namespace meanfree::pairs {

/// The calling thread's own memory, aligned for packs.
void* scratch_of_thread(std::size_t bytes);

/// A thread takes a band. If the list is halved, a cluster's sums as the other of a pair stay in the lanes where they
/// arise, in a ring, until its own turn comes. The ring is so long that what is summed for clusters behind, or for
/// those of another band, harms nothing.
template <class Real, class AnyLaw, class Take, bool IsHalved>
struct SumBand : SumView<Cpu, Real, AnyLaw, Take> {
  using In = Lanes<Real>;
  using Values = Pack<Real>;
  using Sums = std::array<Values, AnyLaw::results>;
  using Lent = std::array<Sums, In::parts>;

  static constexpr std::size_t near_cache_bytes = 768 << 10;

  View<Cpu, const Range> bands;
  View<Cpu, const std::int32_t> active_before;
  Index ahead;
  Index ring_mask;

  void operator()(Index task) const {
    run(*this, bands[task], IsHalved ? static_cast<Lent*>(scratch_of_thread((ring_mask + 1) * sizeof(Lent))) : nullptr);
  }

  /// No store can change a copy, so its members stay in registers.
  [[gnu::flatten, gnu::noinline]] static void run(const SumBand& kernel, Range band, Lent* ring) {
    const SumBand copy = kernel;
    copy.sum_band(band, ring);
  }

  MEANFREE_INLINE void sum_band(Range band, Lent* ring) const {
    Lent nothing;
    for (Sums& sums : nothing) sums.fill(Values(0));
    for (Index n = 0; IsHalved && n < ahead; ++n) ring[(band.begin + n) & ring_mask] = nothing;
    for (Index cluster = band.begin; cluster < band.end; ++cluster) {
      if constexpr (IsHalved) ring[(cluster + ahead) & ring_mask] = nothing;
      if (active_before[cluster] == active_before[cluster + 1]) continue;
      Lent totals = IsHalved ? ring[cluster & ring_mask] : nothing;
      const Span span = this->spans[cluster];
      for (int group = 0; group < In::groups && (IsHalved || span.near > 0); ++group)
        add_own(sum_group(cluster, group, span, ring), group, totals);
      hand_over(cluster, totals);
    }
  }

  MEANFREE_INLINE Sums sum_group(Index cluster, int group, Span span, Lent* ring) const {
    const auto own = In::own(this->own_places[cluster], group);
    auto pair = this->template new_pair<Values>();
    unroll<0, AnyLaw::own_values>(
        [&](auto n) { pair.own[n] = In::own(this->own_values[cluster * AnyLaw::own_values + n], group); });
    const Values limit = Values::all(this->limit);
    const bool is_large = ahead * sizeof(Lent) > near_cache_bytes;
    // Calls `visit(other, part, lends)` with `pair` set, for some of the list. The cluster itself comes before that.
    const auto for_each_pack = [&](Range some, const auto& visit) MEANFREE_INLINED {
      const auto meet = [&](Index other, int part, Values own_limit, auto lends) MEANFREE_INLINED {
        unroll<0, AnyLaw::other_values>(
            [&](auto n) { pair.other[n] = In::other(this->other_values[other * AnyLaw::other_values + n], part); });
        pair.measure(own, In::other(this->other_places[other], part), own_limit);
        visit(other, part, lends);
      };
      for (int part = 0; IsHalved && some.begin == span.first && part < In::parts; ++part) {
        meet(cluster, part, select(In::is_same_member(group, part), AnyLaw::meets_itself ? limit : Values(-1), limit),
             std::false_type{});
      }
      for (Index i = some.begin; i < some.end; ++i) {
        const Index other = this->near[i];
        if (IsHalved && is_large) prefetch(other + 6, ring);
        unroll<0, In::parts>([&](auto part)
                                 MEANFREE_INLINED { meet(other, part, limit, std::bool_constant<IsHalved>{}); });
      }
    };
    Sums sums;
    sums.fill(Values(0));
    const auto add = [&](Index other, int part, auto lends) MEANFREE_INLINED {
      Sums added = sums;
      if constexpr (lends) {
        Sums& lent = ring[other & ring_mask][part];
        Sums others = lent;
        add_to_both(this->law, pair, added, others);
        keep_near(pair, others, lent);
      } else {
        add_to_one(this->law, pair, added);
      }
      keep_near(pair, added, sums);
    };
    const Index end = span.first + span.near;
    if constexpr (AnyLaw::costly_terms == 0) {
      for_each_pack({span.first, end}, add);
    } else {
      typename Queue<Real, AnyLaw>::Room room;
      constexpr Index at_once = Queue<Real, AnyLaw>::most_packs / In::parts - 1;
      for (Index first = span.first; first == span.first || first < end; first += at_once) {
        const Range some{first, std::min(first + at_once, end)};
        Queue<Real, AnyLaw> queue(room);
        for_each_pack(some, [&](auto... /*where*/) MEANFREE_INLINED { queue.push(pair); });
        queue.find_terms(this->law, pair);
        for_each_pack(some, [&](auto... where) MEANFREE_INLINED {
          queue.pop(pair);
          add(where...);
        });
      }
    }
    return sums;
  }

  /// What the next clusters along the column will meet.
  MEANFREE_INLINE void prefetch(Index other, const Lent* ring) const {
    __builtin_prefetch(&this->other_places[0] + other);
    unroll<0, (sizeof(Lent) + 63) / 64>([&](auto line) {
      __builtin_prefetch(reinterpret_cast<const std::byte*>(ring + (other & ring_mask)) + 64 * line);
    });
  }

  MEANFREE_INLINE static void keep_near(const Pair<Values, AnyLaw>& pair, const Sums& added, Sums& sums) {
    unroll<0, AnyLaw::results>([&](auto n) { sums[n] = select(pair.is_near, added[n], sums[n]); });
  }

  /// Moves a group's sums into the lanes where its members are the others.
  MEANFREE_INLINE static void add_own(const Sums& sums, int group, Lent& totals) {
    unroll<0, In::parts>([&](auto part) MEANFREE_INLINED {
      const auto is_same = In::is_same_member(group, part);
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
    const auto ring_size = static_cast<Index>(std::bit_ceil<std::uint64_t>(list.ahead + list.behind + 1));
    launch_tasks(on, label, list.bands.size(),
                 SumBand<Real, AnyLaw, Take, is_halved>{
                     {list, law, take}, list.bands, list.centres.active_before, list.ahead, ring_size - 1});
  };
  if constexpr (AnyLaw::own_values == AnyLaw::other_values) {
    if (list.is_halved) return run(std::true_type{});
  }
  run(std::false_type{});
}

}  // namespace meanfree::pairs
