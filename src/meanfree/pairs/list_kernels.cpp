#include <vector>

#include "meanfree/pairs/cloud_view.hpp"
#include "meanfree/pairs/list.hpp"

#ifndef __CUDACC__
#include "meanfree/pairs/lanes.hpp"
#endif

namespace meanfree::pairs {

/// Tells whether any member of a cluster is within a radius of any of another.
template <class On, class Real>
struct Nearness {
  MEANFREE_INLINE bool operator()(const Places<Real>& other) const {
    bool is_near = false;
    for (int n = 0; n < cluster_size * cluster_size; ++n) {
      is_near |=
          squared_length(differences(of_member(own, n / cluster_size), of_member(other, n % cluster_size))) < square;
    }
    return is_near;
  }

  Places<Real> own;
  Real square;
};

#ifndef __CUDACC__
template <class Real>
class Nearness<Cpu, Real> {
  using In = Lanes<Real>;

 public:
  MEANFREE_INLINE Nearness(const Places<Real>& own, Real square) : square_(Pack<Real>::all(square)) {
    unroll<0, In::groups>([&](auto group) { own_[group] = In::own(own, group); });
  }

  MEANFREE_INLINE bool operator()(const Places<Real>& other) const {
    const auto squares = [&](int n) {
      return squared_length(differences(own_[n / In::parts], In::other(other, n % In::parts)));
    };
    Pack<Real> least = squares(0);
    unroll<1, In::groups * In::parts>([&](auto n) { least = min(least, squares(n)); });
    return (least < square_).any();
  }

 private:
  std::array<std::array<Pack<Coordinate<Real>>, 3>, In::groups> own_;
  Pack<Real> square_;
};
#endif

/// Writes a few rising numbers at once.
struct Counting {
  static constexpr int size = 8;

  static void store(std::int32_t* to, std::int32_t first) {
    static constexpr std::array<std::int32_t, size> steps = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma omp simd
    for (int n = 0; n < size; ++n) to[n] = first + steps[n];
  }
};

/// Copies the clusters that are near, and returns how many. It has no branch on a distance, which a CPU could not
/// predict, and so also writes some that it does not count.
template <class On, class Real, class From, class To>
MEANFREE_INLINE std::int32_t keep_near(const Nearness<On, Real>& is_near, View<On, const Places<Real>> places,
                                       const From& from, Range some, const To& to, Index first) {
  Index next = first;
  for (Index i = some.begin; i < some.end; ++i) {
    const std::int32_t other = from[i];
    to[next] = other;
    next += is_near(places[other]) ? 1 : 0;
  }
  return static_cast<std::int32_t>(next - first);
}

template <class Real>
Real square_in_units(const Frame& frame, double radius) {
  return static_cast<Real>(std::pow(radius / unit_of<Real>(frame), 2));
}

/// Which cluster gets which part of the entries does not matter.
template <class On, class Real>
struct FindEntries {
  CloudView<On, Real> centres;
  CloudView<On, Real> others;
  Real square;
  bool is_halved;
  View<On, const Range> bands;
  View<On, Span> spans;
  View<On, std::int32_t> entries;
  View<On, Index> tallies;

  MEANFREE_INLINE void operator()(Index task) const {
    if constexpr (On::kind == DeviceKind::cpu) {
      list_band(bands[task]);
    } else {
      std::int32_t count = 0;
      for_each_entry(task, [&](Index /*other*/) { ++count; });
      Index next = count > 0 ? tallies.atomic_add(0, count) : 0;
      spans.set(task, {next, count, 0});
      if (next + count > entries.size()) return;
      for_each_entry(task, [&](Index other) { entries[next++] = static_cast<std::int32_t>(other); });
    }
  }

  template <class Visit>
  MEANFREE_INLINE void for_each_entry(Index cluster, const Visit& visit) const {
    if (!centres.is_active(cluster)) return;
    const Nearness<On, Real> is_near{centres.places[cluster], square};
    others.for_each_stretch_near(centres.keys[cluster], [&](Range some) {
      for (Index other = some.begin; other < some.end; ++other) {
        if (is_near(others.places[other])) visit(other);
      }
    });
  }

  /// Threads claim entries for many clusters at once, since that is slow.
  void list_band(Range band) const {
    constexpr Index at_once = 128;
    thread_local std::vector<std::int32_t> scratch;
    Index ahead = 0;
    Index behind = 0;
    for (Index first = band.begin; first < band.end; first += at_once) {
      const Range some{first, std::min(first + at_once, band.end)};
      Index count = 0;
      for (Index cluster = some.begin; cluster < some.end; ++cluster) {
        Span& span = spans[cluster] = {count, 0, 0};
        if (!centres.is_active(cluster)) continue;
        const Index end = add_candidates(cluster, is_halved ? Range{band.begin, cluster + 1} : Range{}, scratch, count);
        std::int32_t* const all = scratch.data();
        count += span.listed =
            keep_near<On, Real>({centres.places[cluster], square}, others.places, all, {count, end}, all, count);
        if (span.listed == 0) continue;
        ahead = std::max(ahead, all[count - 1] - cluster);
        behind = std::max(behind, cluster - all[span.first]);
      }
      const Index start = count > 0 ? tallies.atomic_add(0, count) : 0;
      for (Index cluster = some.begin; cluster < some.end; ++cluster) spans[cluster].first += start;
      if (count > 0 && start + count <= entries.size()) std::copy_n(scratch.begin(), count, &entries[start]);
    }
    tallies.atomic_max(1, ahead);
    tallies.atomic_max(2, behind);
  }

  /// All that may be near, but for the active ones among `listing`, which need no entry.
  MEANFREE_INLINE Index add_candidates(Index cluster, Range listing, std::vector<std::int32_t>& scratch,
                                       Index count) const {
    constexpr int at_once = Counting::size;
    others.for_each_stretch_near(centres.keys[cluster], [&](Range some) MEANFREE_INLINED {
      const Range shared = some.clipped(listing);
      const bool has_gaps =
          !shared.empty() && (shared.begin > some.begin || others.active_among(shared) < shared.size());
      if (std::ssize(scratch) < count + some.size() + at_once) scratch.resize(2 * (count + some.size() + at_once));
      std::int32_t* const all = scratch.data();
      if (has_gaps) {
        for (Index other = some.begin; other < some.end; ++other) {
          all[count] = static_cast<std::int32_t>(other);
          count += listing.contains(other) && others.is_active(other) ? 0 : 1;
        }
        return;
      }
      const Index first = shared.empty() ? some.begin : shared.end;
      Index done = 0;
      do {
        Counting::store(all + count + done, static_cast<std::int32_t>(first + done));
        done += at_once;
      } while (first + done < some.end);
      count += some.end - first;
    });
    return count;
  }
};

/// A kernel of a list takes a band on a CPU, and else a cluster.
template <class On, class Real>
Index tasks_of(const List<Real>& list) {
  return On::kind == DeviceKind::cpu ? list.bands.size() : list.centres.clusters;
}

template <class On, class Real>
void find_entries(On& on, List<Real>& list, double radius) {
  launch_tasks(on, "list pairs", tasks_of<On>(list),
               FindEntries<On, Real>{CloudView<On, Real>(list.centres), CloudView<On, Real>(list.others),
                                     square_in_units<Real>(list.centres.frame, radius), list.is_halved, list.bands,
                                     list.spans, list.entries, list.tallies});
}

template <class On, class Real>
struct FindNear {
  View<On, const Places<Real>> centres;
  View<On, const Places<Real>> others;
  Real square;
  View<On, const Range> bands;
  View<On, Span> spans;
  View<On, const std::int32_t> entries;
  View<On, std::int32_t> near;

  MEANFREE_INLINE void operator()(Index task) const {
    const Range band = On::kind == DeviceKind::cpu ? bands[task] : Range{task, task + 1};
    for (Index cluster = band.begin; cluster < band.end; ++cluster) {
      Span span = spans.get(cluster);
      if (span.listed == 0) continue;
      span.near = keep_near<On, Real>({centres[cluster], square}, others, entries,
                                      {span.first, span.first + span.listed}, near, span.first);
      spans.set(cluster, span);
    }
  }
};

template <class On, class Real>
void find_near(On& on, List<Real>& list, double radius) {
  launch_tasks(
      on, "prune pairs", tasks_of<On>(list),
      FindNear<On, Real>{list.centres.places, list.others.places, square_in_units<Real>(list.centres.frame, radius),
                         list.bands, list.spans, list.entries, list.near});
}

MEANFREE_INSTANTIATE(find_entries, float);
MEANFREE_INSTANTIATE(find_entries, double);
MEANFREE_INSTANTIATE(find_near, float);
MEANFREE_INSTANTIATE(find_near, double);

}  // namespace meanfree::pairs
