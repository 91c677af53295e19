#include "meanfree/particles/tiled/store.hpp"

#include <bit>

#include "meanfree/device/back_ends.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree::tiled {
namespace {

constexpr Index read_at_once = 1 << 17;

}  // namespace

template <class Real>
Traffic<Real>::Traffic(Device& device)
    : sources(device, "bins with leavers", 0),
      holes(device, "holes", 0),
      particles(device, "particles between tiles", 0),
      foreign(device, "particles for other ranks", 0),
      counts(device, "arrivals", 0),
      keys(device, "keys of the arrivals", 0),
      order(device, "order of the arrivals", 0),
      shifts(device, "shifts of the arrivals", 0) {}

template <class Real>
Store<Real>::Store(Domain& domain, const Cell& tile, Index kinds)
    : Member(domain),
      pool(domain.device(), Tiling(domain, tile).slots() * kinds),
      leavers(domain.device(), "leavers", std::vector<std::int32_t>(pool.segments.size())),
      tiling_(domain, tile),
      kinds_(kinds),
      traffic_(domain.device()) {}

/// To the traffic, with their bins times `factor`.
template <class Real>
void Store<Real>::append(std::span<const Particle<Real>> particles, Index first, Index factor) {
  std::vector<Particle<Real>> addressed(particles.begin(), particles.end());
  for (Particle<Real>& particle : addressed) particle.bin *= factor;
  reserve(traffic_.particles, first + std::ssize(particles));
  traffic_.particles.write(first, addressed);
}

template <class Real>
void Store<Real>::add(std::span<const Particle<Real>> particles) {
  for (Index first = 0; first < std::ssize(particles); first += read_at_once) {
    const auto some = particles.subspan(first, std::min(read_at_once, std::ssize(particles) - first));
    append(some, 0, ways);
    deliver(std::ssize(some));
  }
}

template <class Real>
std::vector<Particle<Real>> Store<Real>::exchange(std::span<const Particle<Real>> particles,
                                                  Index bins_per_tile) const {
  std::vector<std::vector<Particle<Real>>> lists(domain().ranks().count());
  for (const Particle<Real>& particle : particles) {
    const Cell tile = tiling_.tile_numbered(particle.bin / bins_per_tile);
    lists[domain().decomposition().owner(corner_of(tiling_.cells_of(tile)))].push_back(particle);
  }
  return domain().ranks().exchange(lists);
}

template <class Real>
void Store<Real>::send(std::span<const Particle<Real>> particles) {
  domain().ranks().count() == 1 ? add(particles) : add(exchange(particles, kinds_));
}

template <class Real>
void Store<Real>::read(std::span<const Index> bins, const std::function<void(std::span<const Particle<Real>>)>& visit) {
  for (std::size_t next = 0; next < bins.size();) {
    std::vector<typename Traffic<Real>::Source> sources;
    Index count = 0;
    for (; next < bins.size() && count < read_at_once; count += sources.back().count) {
      const Index bin = bins[next++];
      sources.push_back({bin, count, pool.segments[bin].count});
    }
    reserve(traffic_.sources, std::ssize(sources));
    traffic_.sources.write(0, sources);
    reserve(traffic_.particles, count);
    visit_back_end(domain().device(),
                   [&](auto& on) { take_out(on, *this, traffic_, std::ssize(sources), false, false); });
    visit(traffic_.particles.read({0, count}));
  }
}

template <class Real>
void Store<Real>::migrate(bool are_last) {
  const std::vector<std::int32_t> leaving = leavers.read(leavers.all());
  std::vector<typename Traffic<Real>::Source> sources;
  Index count = 0;
  for (Index bin = 0; bin < std::ssize(leaving); ++bin) {
    if (leaving[bin] == 0 || pool.segments[bin].count == 0) continue;
    sources.push_back({bin, count, leaving[bin]});
    count += leaving[bin];
    pool.segments[bin].count -= leaving[bin];
  }
  const bool has_neighbours = domain().ranks().count() > 1;
  std::vector<Particle<Real>> foreign;
  if (count > 0) {
    reserve(traffic_.sources, std::ssize(sources));
    traffic_.sources.write(0, sources);
    reserve(traffic_.particles, count);
    reserve(traffic_.holes, are_last ? 0 : count);
    reserve(traffic_.foreign, has_neighbours ? count : 0);
    reserve(traffic_.counts, 1);
    traffic_.counts.fill({0, 1}, 0);
    visit_back_end(domain().device(),
                   [&](auto& on) { take_out(on, *this, traffic_, std::ssize(sources), true, are_last); });
    if (has_neighbours) foreign = traffic_.foreign.read({0, traffic_.counts.read({0, 1})[0]});
  }
  if (has_neighbours) {
    const std::vector<Particle<Real>> arrivals = exchange(foreign, kinds_ * ways);
    append(arrivals, count, 1);
    count += std::ssize(arrivals);
  }
  if (count > 0) deliver(count);
}

/// Count, sort, place. All from one neighbour share a key, so their order stays as it was there.
template <class Real>
void Store<Real>::deliver(Index count) {
  const Index bins = std::ssize(pool.segments);
  reserve(traffic_.keys, count);
  reserve(traffic_.order, count);
  reserve(traffic_.counts, bins);
  traffic_.counts.fill({0, bins}, 0);
  visit_back_end(domain().device(), [&](auto& on) { address(on, *this, traffic_, count); });
  sort_by_key(traffic_.keys, traffic_.order, count,
              static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bins * ways))));

  const std::vector<std::int32_t> arrivals = traffic_.counts.read({0, bins});
  std::vector<Index> numbers(bins);
  for (Index bin = 0; bin < bins; ++bin) numbers[bin] = pool.segments[bin].count + arrivals[bin];
  pool.make_room(numbers);
  Index placed = 0;
  for (Index bin = 0; bin < bins; ++bin) {
    Segment& segment = pool.segments[bin];
    numbers[bin] = segment.first + segment.count - placed;
    segment.count += arrivals[bin];
    placed += arrivals[bin];
  }
  reserve(traffic_.shifts, bins);
  traffic_.shifts.write(0, numbers);
  pool.send_segments();
  visit_back_end(domain().device(), [&](auto& on) { put_in(on, *this, traffic_, placed); });
}

template <class Real>
void Store<Real>::follow_cuts(const Decomposition& /*before*/) {
  const Tiling next(domain(), tiling_.size);
  std::vector<Index> lost_bins;
  for (Index bin = 0; bin < std::ssize(pool.segments); ++bin) {
    if (!contains(next.own, tiling_.tile_in(bin / kinds_))) lost_bins.push_back(bin);
  }
  std::vector<Particle<Real>> lost;
  read(lost_bins, [&](std::span<const Particle<Real>> some) { lost.insert(lost.end(), some.begin(), some.end()); });

  std::vector<Index> earlier;
  for_each_cell(next.own, [&](const Cell& tile) {
    for (Index kind = 0; kind < kinds_; ++kind) {
      earlier.push_back(contains(tiling_.own, tile) ? tiling_.slot_of(tile) * kinds_ + kind : -1);
    }
  });
  tiling_ = next;
  pool.renumber(earlier);
  leavers = {domain().device(), "leavers", std::vector<std::int32_t>(earlier.size())};
  send(lost);
}

template struct Traffic<float>;
template struct Traffic<double>;
template class Store<float>;
template class Store<double>;

}  // namespace meanfree::tiled
