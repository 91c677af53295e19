// Sums of a law over each particle's pairs. See docs/pairs.md.
#pragma once

#include "meanfree/domain/column.hpp"
#include "meanfree/pairs/sum_view.hpp"

#ifndef __CUDACC__
#include "meanfree/pairs/sum_cpu.hpp"
#endif

namespace meanfree::pairs {

/// On a GPU, a thread takes a member, and those of a cluster read the same others.
template <class On, class Real, class AnyLaw, class Take>
struct SumMember : SumView<On, Real, AnyLaw, Take> {
  bool skips_itself;

  MEANFREE_INLINE void operator()(Index thread) const {
    const Index cluster = thread / cluster_size;
    const Index member = thread % cluster_size;
    const Index point = this->points[cluster][member];
    if (point >= this->owned) return;
    const auto own = of_member(this->own_places[cluster], member);
    auto pair = this->template new_pair<Real>();
    unroll<0, AnyLaw::own_values>(
        [&](auto n) { pair.own[n] = this->own_values[cluster * AnyLaw::own_values + n][member]; });
    std::array<Real, AnyLaw::results> sums{};
    const Span span = this->spans[cluster];
    for (Index i = span.first; i < span.first + span.near; ++i) {
      const Index other = this->near[i];
      const Places<Real> places = this->other_places[other];
      unroll<0, cluster_size>([&](auto each) {
        pair.measure(own, of_member(places, each), this->limit);
        if (!pair.is_near || (skips_itself && other == cluster && each == member)) return;
        for (int n = 0; n < AnyLaw::other_values; ++n)
          pair.other[n] = this->other_values[other * AnyLaw::other_values + n][each];
        pair.find_terms(this->law);
        add_to_one(this->law, pair, sums);
      });
    }
    this->take(point, sums);
  }
};

template <class On, class Real, class AnyLaw, class Take>
void launch_sum(On& on, std::string_view label, const List<Real>& list, const AnyLaw& law, const Take& take) {
  launch(on, label, list.centres.clusters * cluster_size,
         SumMember<On, Real, AnyLaw, Take>{{list, law, take}, &list.centres == &list.others && !AnyLaw::meets_itself});
}

/// For each owned point of the list's centres: calls `law(pair, sums)` for the others within the cutoff, with
/// `AnyLaw::results` sums that start at zero, and then `take(point, sums)`.
template <class On, class Real, class AnyLaw, class Take>
void sum_pairs(On& on, std::string_view label, const List<Real>& list, const AnyLaw& law, const Take& take) {
  const auto fits = [](int read, const Cloud<Real>& cloud) { return read == 0 || read == cloud.values_per_point; };
  if (!fits(AnyLaw::own_values, list.centres) || !fits(AnyLaw::other_values, list.others))
    throw RunError(std::string(label) +
                   ": the law reads other values than were set; call set_values after each update");
  if (&list.centres == &list.others && AnyLaw::own_values != AnyLaw::other_values)
    throw RunError(std::string(label) + ": a law within one set needs as many own_values as other_values");
  launch_sum(on, label, list, law, take);
}

template <class Evaluator>
struct Central : Evaluator {
  static constexpr int results = 3;
  static constexpr bool is_mutual = true;

  template <class AnyPair, class Sums>
  MEANFREE_INLINE void operator()(const AnyPair& pair, Sums& sums, Sums& others) const {
    const auto factor = this->force_over_distance(pair);
    unroll<0, 3>([&](auto a) {
      sums[a] = fma(factor, pair.steps[a], sums[a]);
      others[a] = fnma(factor, pair.steps[a], others[a]);
    });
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

/// The same for equal and opposite forces along the line between two particles.
/// `evaluator.force_over_distance(pair)` is positive where they repel, and `take` gets each particle's force.
template <class On, class Real, class Evaluator, class Take>
void sum_forces(On& on, std::string_view label, const List<Real>& list, const Evaluator& evaluator, const Take& take) {
  sum_pairs(on, label, list, Central<Evaluator>{evaluator},
            TakeForce<Real, Take>{static_cast<Real>(unit_of<Real>(list.centres.frame)), take});
}

/// A filler gets those of the first member.
template <class On, class Real, int Count, class Give>
struct SetValues {
  View<On, const Members<std::int32_t>> points;
  View<On, Members<Real>> values;
  Give give;

  MEANFREE_INLINE void operator()(Range clusters) const {
    for (Index cluster = clusters.begin; cluster < clusters.end; ++cluster) {
      const Members<std::int32_t> members = points[cluster];
      std::array<Members<Real>, Count> all;
      unroll<0, cluster_size>([&](auto member) {
        const std::array<Real, Count> own = give(Index{members[members[member] == Cloud<Real>::filler ? 0 : member]});
        for (int n = 0; n < Count; ++n) all[n][member] = own[n];
      });
      unroll<0, Count>([&](auto n) { values.set(cluster * Count + n, all[n]); });
    }
  }
};

/// Gives laws the `Count` numbers `give(point)` of each point, ghosts too. They last until the cloud is sorted.
template <int Count, class On, class Real, class Give>
void set_values(On& on, Cloud<Real>& cloud, const Give& give) {
  reserve(cloud.values, cloud.clusters * Count + spare_clusters);
  cloud.values_per_point = Count;
  launch_in_ranges(on, "values for pairs", cloud.clusters,
                   SetValues<On, Real, Count, Give>{cloud.points, cloud.values, give});
}

}  // namespace meanfree::pairs
