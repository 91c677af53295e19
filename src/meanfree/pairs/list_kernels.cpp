#include <vector>

#include "meanfree/pairs/cloud_view.hpp"
#include "meanfree/pairs/list.hpp"

#ifndef __CUDACC__
#include "meanfree/pairs/lanes.hpp"
#endif

namespace meanfree::pairs {

constexpr Index clusters_per_task = 16;

/// Tells whether a place is within a radius of any member of a cluster.
template <class On, class Real>
class Nearness {
 public:
  MEANFREE_INLINE Nearness(const CloudView<On, Real>& centres, Index cluster, Real square)
      : centres_(centres), members_(centres.cluster(cluster)), square_(square) {}

  MEANFREE_INLINE bool operator()(const Place<Real>& place) const {
    bool is_near = false;
    for (Index member = members_.begin; member < members_.end && !is_near; ++member) {
      is_near = squared_length(differences(centres_.places.get(centres_.members[member]), place)) < square_;
    }
    return is_near;
  }

 private:
  const CloudView<On, Real>& centres_;
  Range members_;
  Real square_;
};

#ifndef __CUDACC__
template <class Real>
class Nearness<Cpu, Real> {
 public:
  MEANFREE_INLINE Nearness(const CloudView<Cpu, Real>& centres, Index cluster, Real square)
      : own_(coordinates_in_lanes<Real>(centres, centres.cluster(cluster))), square_(Pack<Real>::all(square)) {}

  MEANFREE_INLINE bool operator()(const Place<Real>& place) const {
    return (squared_length(differences(own_, place)) < square_).any();
  }

 private:
  std::array<Pack<Coordinate<Real>>, 3> own_;
  Pack<Real> square_;
};
#endif

template <class Real>
Real square_in_units(const Frame& frame, double radius) {
  return static_cast<Real>(std::pow(radius / unit_of<Real>(frame), 2));
}

/// Which cluster gets which part of the entries does not matter.
template <class On, class Real>
struct FindEntries {
  CloudView<On, Real> centres;
  CloudView<On, Real> others;
  double radius;
  Real square;
  View<On, Range> spans;
  View<On, std::int32_t> entries;
  View<On, Index> taken;

  MEANFREE_INLINE void operator()(Index cluster) const {
    if constexpr (On::kind == DeviceKind::cpu) {
      copy_from_scratch(cluster);
    } else {
      Index count = 0;
      for_each_entry(cluster, [&](Index /*slot*/) { ++count; });
      Index next = claim(cluster, count);
      if (next >= 0) for_each_entry(cluster, [&](Index slot) { entries[next++] = static_cast<std::int32_t>(slot); });
    }
  }

  /// Returns the first of them, or -1 if there is no room.
  MEANFREE_INLINE Index claim(Index cluster, Index count) const {
    const Index first = count > 0 ? taken.atomic_add(0, round_up(count, entries_per_word)) : 0;
    spans.set(cluster, {first, first + count});
    return first + round_up(count, entries_per_word) <= entries.size() ? first : -1;
  }

  template <class Visit>
  MEANFREE_INLINE void for_each_entry(Index cluster, const Visit& visit) const {
    const Nearness<On, Real> is_near(centres, cluster, square);
    others.for_each_stretch_near(centres, cluster, radius, [&](Range slots) {
      for (Index slot = slots.begin; slot < slots.end; ++slot) {
        if (is_near(others.places.get(slot))) visit(slot);
      }
    });
  }

  /// With no branch on a distance, which the CPU could not predict.
  void copy_from_scratch(Index cluster) const {
    thread_local std::vector<std::int32_t> scratch;
    const Nearness<On, Real> is_near(centres, cluster, square);
    Index count = 0;
    others.for_each_stretch_near(centres, cluster, radius, [&](Range slots) MEANFREE_INLINED {
      if (std::ssize(scratch) < count + slots.size()) scratch.resize(2 * (count + slots.size()));
      std::int32_t* next = scratch.data() + count;
      const Place<Real>* const places = &others.places[0];
      for (Index slot = slots.begin; slot < slots.end; ++slot) {
        *next = static_cast<std::int32_t>(slot);
        next += is_near(places[slot]) ? 1 : 0;
      }
      count = next - scratch.data();
    });
    if (const Index first = claim(cluster, count); first >= 0 && count > 0)
      std::copy_n(scratch.begin(), count, &entries[first]);
  }
};

template <class On, class Real>
void find_entries(On& on, List<Real>& list, double radius) {
  launch_heavy(
      on, "list pairs", list.centres.clusters, clusters_per_task,
      FindEntries<On, Real>{CloudView<On, Real>(list.centres), CloudView<On, Real>(list.others), radius,
                            square_in_units<Real>(list.centres.frame, radius), list.spans, list.entries, list.taken});
}

template <class On, class Real>
struct MarkNear {
  CloudView<On, Real> centres;
  View<On, const Place<Real>> places;
  Real square;
  View<On, const Range> spans;
  View<On, const std::int32_t> entries;
  View<On, std::uint16_t> near;

  MEANFREE_INLINE void operator()(Index cluster) const {
    const Range span = spans[cluster];
    if (span.empty()) return;
    const Nearness<On, Real> is_near(centres, cluster, square);
    for (Index first = span.begin; first < span.end; first += entries_per_word) {
      unsigned bits = 0;
      for (Index i = std::min(first + entries_per_word, span.end) - 1; i >= first; --i)
        bits = 2 * bits + (is_near(places[entries[i]]) ? 1 : 0);
      near[first / entries_per_word] = static_cast<std::uint16_t>(bits);
    }
  }
};

template <class On, class Real>
void mark_near(On& on, List<Real>& list, double radius) {
  launch_heavy(
      on, "prune pairs", list.centres.clusters, clusters_per_task,
      MarkNear<On, Real>{CloudView<On, Real>(list.centres), list.others.places,
                         square_in_units<Real>(list.centres.frame, radius), list.spans, list.entries, list.near});
}

MEANFREE_INSTANTIATE(find_entries, float);
MEANFREE_INSTANTIATE(find_entries, double);
MEANFREE_INSTANTIATE(mark_near, float);
MEANFREE_INSTANTIATE(mark_near, double);

}  // namespace meanfree::pairs
