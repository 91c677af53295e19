// Sums of a law over each particle's pairs. See docs/pairs.md.
#pragma once

#include "meanfree/domain/column.hpp"
#include "meanfree/pairs/cloud_view.hpp"
#include "meanfree/pairs/list.hpp"
#include "meanfree/pairs/pair.hpp"

#ifndef __CUDACC__
#include "meanfree/pairs/lanes.hpp"
#endif

namespace meanfree::pairs {

template <class On, class Real, class AnyLaw, class Take>
struct SumView {
  CloudView<On, Real> centres;
  CloudView<On, Real> others;
  View<On, const Range> spans;
  View<On, const std::int32_t> entries;
  View<On, const std::uint16_t> near;
  Real unit;
  Real cutoff_squared;
  AnyLaw law;
  Take take;
};

/// On a GPU, a thread takes a member, and those of a cluster read the same others.
template <class On, class Real, class AnyLaw, class Take>
struct SumPairs : SumView<On, Real, AnyLaw, Take> {
  static Index count(const Cloud<Real>& cloud) { return cloud.clusters * cloud.frame.cluster_size; }

  MEANFREE_INLINE void operator()(Index thread) const {
    const auto size = static_cast<unsigned>(this->centres.frame.cluster_size);
    const Index cluster = static_cast<unsigned>(thread) / size;
    const Range members = this->centres.cluster(cluster);
    const Index member = members.begin + static_cast<unsigned>(thread) % size;
    if (member >= members.end) return;
    const Index slot = this->centres.members[member];
    const Place<Real> own = this->centres.places[slot];
    Pair<Real, Index, AnyLaw> pair{.unit = this->unit, .own_kind = static_cast<Index>(own[3])};
    unroll<0, AnyLaw::own_values>([&](auto n) { pair.own[n] = this->centres.values[slot * AnyLaw::own_values + n]; });
    std::array<Real, AnyLaw::results> sums{};
    const Range span = this->spans[cluster];
    for (Index first = span.begin; first < span.end; first += entries_per_word) {
      for (unsigned bits = this->near[first / entries_per_word], n = 0; bits != 0; bits /= 2, ++n) {
        if (bits % 2 == 0) continue;
        const Index other = this->entries[first + n];
        unroll<0, AnyLaw::other_values>(
            [&](auto v) { pair.other[v] = this->others.values[other * AnyLaw::other_values + v]; });
        add_pair(this->law, pair, own, this->others.places.get(other), this->unit * this->unit, this->cutoff_squared,
                 sums);
      }
    }
    this->take(Index{this->centres.points[slot]}, sums);
  }
};

#ifndef __CUDACC__
/// On the CPU, a cluster is one pack, and the others are broadcast. So there are no gathers and no sums across lanes.
template <class Real, class AnyLaw, class Take>
struct SumPairs<Cpu, Real, AnyLaw, Take> : SumView<Cpu, Real, AnyLaw, Take> {
  using Values = Pack<Real>;
  using Kinds = Pack<typename Values::Integer>;
  using Sums = std::array<Values, AnyLaw::results>;
  static constexpr Index words_at_once = 32;

  static Index count(const Cloud<Real>& cloud) { return cloud.clusters; }

  [[gnu::flatten]] void operator()(Index cluster) const {
    const Range members = this->centres.cluster(cluster);
    const Range span = this->spans[cluster];
    Sums sums;
    sums.fill(Values(0));
    if (!span.empty()) sums = sum_over(members, span);
    for (Index lane = 0; lane < members.size(); ++lane) {
      std::array<Real, AnyLaw::results> own;
      unroll<0, AnyLaw::results>([&](auto n) { own[n] = sums[n].lane(lane); });
      this->take(Index{this->centres.points[this->centres.members[members.begin + lane]]}, own);
    }
  }

  [[gnu::flatten, gnu::noinline]] Sums sum_over(Range members, Range span) const {
    const auto& centres = this->centres;
    const auto own = coordinates_in_lanes<Real>(centres, members);
    Pair<Values, Kinds, AnyLaw> pair;
    pair.unit = Values::all(this->unit);
    unroll<0, AnyLaw::own_values>([&](auto n) {
      pair.own[n] = in_lanes<Real>(members, [&](Index member) {
        return centres.values[Index{centres.members[member]} * AnyLaw::own_values + n];
      });
    });
    if constexpr (AnyLaw::has_kinds) {
      pair.own_kind = in_lanes<typename Values::Integer>(
          members, [&](Index member) { return centres.places[centres.members[member]][3]; });
    }
    const AnyLaw law = this->law;
    const Values unit_squared = pair.unit * pair.unit;
    const Values cutoff_squared = Values::all(this->cutoff_squared);
    Sums sums;
    sums.fill(Values(0));
    std::array<std::int32_t, (words_at_once + 1) * entries_per_word> slots;
    for (Index first = span.begin; first < span.end; first += words_at_once * entries_per_word) {
      const Index count = list_near(span.clipped({first, first + words_at_once * entries_per_word}), slots.data());
      for (Index n = 0; n < count; ++n) {
        const Index other = slots[n];
        unroll<0, AnyLaw::other_values>(
            [&](auto v) { pair.other[v] = Values::all(this->others.values[other * AnyLaw::other_values + v]); });
        add_pair(law, pair, own, this->others.places[other], unit_squared, cutoff_squared, sums);
      }
    }
    return sums;
  }

  MEANFREE_INLINE Index list_near(Range some, std::int32_t* slots) const {
    using Slots = Pack<std::int32_t>;
    Index count = 0;
    for (Index first = some.begin; first < some.end; first += Slots::lanes) {
      const auto chosen = Slots::Mask::from_bits(this->near[first / entries_per_word] >> (first % entries_per_word));
      Slots::load(&this->entries[first]).compressed(chosen).store(slots + count);
      count += chosen.count();
    }
    return count;
  }
};
#endif

/// For each owned point of the list's centres: calls `law(pair, sums)` for the others within the cutoff, with
/// `AnyLaw::results` sums that start at zero, and then `take(point, sums)`.
template <class On, class Real, class AnyLaw, class Take>
void sum_pairs(On& on, std::string_view label, const List<Real>& list, const AnyLaw& law, const Take& take) {
  using Kernel = SumPairs<On, Real, AnyLaw, Take>;
  const Frame& frame = list.centres.frame;
  launch_heavy(on, label, Kernel::count(list.centres), 16,
               Kernel{{CloudView<On, Real>(list.centres), CloudView<On, Real>(list.others), list.spans, list.entries,
                       list.near, static_cast<Real>(unit_of<Real>(frame)),
                       static_cast<Real>(frame.reach.cutoff * frame.reach.cutoff), law, take}});
}

template <class Evaluator>
struct Central : Evaluator {
  static constexpr int results = 3;

  template <class AnyPair, class Sums>
  MEANFREE_INLINE void operator()(AnyPair& pair, Sums& sums) const {
    const auto factor = this->force_over_distance(pair);
    unroll<0, 3>([&](auto a) { sums[a] = fma(factor, pair.steps[a], sums[a]); });
  }
};

template <class Real, class Take>
struct TakeForce {
  Real unit;
  Take take;

  MEANFREE_INLINE void operator()(Index point, const std::array<Real, 3>& sums) const {
    take(point, unit * Vec<Real>(sums[0], sums[1], sums[2]));
  }
};

/// The same for forces along the line between two particles. `evaluator.force_over_distance(pair)` is positive where
/// they repel, and `take` gets each particle's force.
template <class On, class Real, class Evaluator, class Take>
void sum_forces(On& on, std::string_view label, const List<Real>& list, const Evaluator& evaluator, const Take& take) {
  sum_pairs(on, label, list, Central<Evaluator>{evaluator},
            TakeForce<Real, Take>{static_cast<Real>(unit_of<Real>(list.centres.frame)), take});
}

template <class On, class Real, int Count, class Give>
struct SetValues {
  View<On, const std::int32_t> points;
  View<On, Real> values;
  Give give;

  MEANFREE_INLINE void operator()(Index slot) const {
    const std::array<Real, Count> own = give(Index{points[slot]});
    unroll<0, Count>([&](auto n) { values[slot * Count + n] = own[n]; });
  }
};

/// Gives laws the `Count` numbers `give(point)` of each point, ghosts too. They last until the cloud is sorted.
template <int Count, class On, class Real, class Give>
void set_values(On& on, Cloud<Real>& cloud, const Give& give) {
  reserve(cloud.values, cloud.slots * Count);
  launch(on, "values for pairs", cloud.slots, SetValues<On, Real, Count, Give>{cloud.points, cloud.values, give});
}

}  // namespace meanfree::pairs
