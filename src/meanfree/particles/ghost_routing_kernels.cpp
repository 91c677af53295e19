#include <bit>
#include <numeric>

#include "meanfree/particles/ghost_routing.hpp"
#include "meanfree/particles/position_view.hpp"

namespace meanfree {
namespace ghosts {

/// The one routine that both counts and fills.
template <class On, class Real>
struct Finder {
  using Bins = GhostRouting::Bins;

  PositionView<On, Real> positions;
  Bins bins;
  View<On, const GhostRouting::Destination> destinations;
  View<On, const Index> bin_starts;
  View<On, const std::uint32_t> bin_lists;

  template <class Visit>
  MEANFREE_INLINE void for_each_destination(Index particle, const Visit& visit) const {
    const Point position = positions.get(particle);
    const Index bin = place_in(Bins::all(), bins.of(position));
    for (Index k = bin_starts[bin]; k < bin_starts[bin + 1]; ++k) {
      const GhostRouting::Destination& box = destinations[bin_lists[k]];
      bool is_within = true;
      for (int a = 0; a < 3; ++a) is_within = is_within && box.lower[a] <= position[a] && position[a] <= box.upper[a];
      if (is_within) visit(bin_lists[k]);
    }
  }
};

/// Count, scan, fill; and then sort by destination, and so by rank.
template <class On, class Real>
void route(On& on, GhostRouting& routing, Column& positions, Index count, Buffer<Index>& source_buffer,
           Column& shift_column) {
  const Finder<On, Real> finder{PositionView<On, Real>(positions), routing.bins, routing.destinations,
                                routing.bin_starts, routing.bin_lists};
  reserve(routing.entry_starts, count);
  const View<On, Index> starts(routing.entry_starts);
  launch(on, "count ghosts", count, [=] MEANFREE_LAMBDA(Index i) {
    Index found = 0;
    finder.for_each_destination(i, [&](std::uint32_t) { ++found; });
    starts[i] = found;
  });
  const Index entries = exclusive_scan(routing.entry_starts, count);

  reserve(source_buffer, entries);
  reserve(routing.entry_destinations, entries);
  shift_column.reserve(entries);
  const View<On, Index> sources(source_buffer);
  const View<On, std::uint32_t> destinations(routing.entry_destinations);
  launch(on, "list ghosts", count, [=] MEANFREE_LAMBDA(Index i) {
    Index entry = starts[i];
    if (entry == (i + 1 < count ? starts.get(i + 1) : entries)) return;
    finder.for_each_destination(i, [&](std::uint32_t destination) {
      sources[entry] = i;
      destinations[entry++] = destination;
    });
  });
  // On one rank, ghosts stay in the order of their sources, and so mostly in the same thread's cache as those.
  if (routing.rank_starts.size() > 2) {
    sort_by_key(routing.entry_destinations, source_buffer, entries,
                static_cast<int>(std::bit_width<std::uint64_t>(routing.destinations.size())));
  }

  const PositionView<On, Real> shifts(shift_column);
  launch(on, "shift ghosts", entries,
         [=] MEANFREE_LAMBDA(Index entry) { shifts.set(entry, finder.destinations[destinations.get(entry)].shift); });
  const View<On, Index> rank_starts(routing.rank_starts);
  launch(on, "ghosts by rank", rank_starts.size(), [=] MEANFREE_LAMBDA(Index rank) {
    Index first = 0;
    for (Index end = entries; first < end;) {
      const Index middle = (first + end) / 2;
      destinations.get(middle) < rank_starts.get(rank) ? first = middle + 1 : end = middle;
    }
    rank_starts[rank] = first;
  });
}

MEANFREE_INSTANTIATE(route, float);
MEANFREE_INSTANTIATE(route, double);

}  // namespace ghosts

#ifndef __CUDACC__

void GhostRouting::connect(Column& positions, Index count, Route& route, Column& shifts) {
  rank_starts.write(0, first_destinations_);
  visit_back_end(positions.device(), [&]<class On>(On& on) {
    const auto find = holds_doubles(positions) ? ghosts::route<On, double> : ghosts::route<On, float>;
    find(on, *this, positions, count, route.sources, shifts);
  });
  std::vector<Index> counts = rank_starts.read(rank_starts.all());
  std::adjacent_difference(counts.begin(), counts.end(), counts.begin());
  route.connect({counts.begin() + 1, counts.end()});
}

#endif

}  // namespace meanfree
