#pragma once

#include "meanfree/domain/tiling.hpp"
#include "meanfree/particles/tiled/pool.hpp"

namespace meanfree::tiled {

/// A tile has this many neighbours, itself included.
inline constexpr Index ways = 27;

/// Particles between tiles, on the device.
template <class Real>
struct Traffic {
  /// A bin that has leavers, and where they go in `particles`.
  struct Source {
    Index bin;
    Index first;
    Index count;
  };

  explicit Traffic(Device& device);

  Buffer<Source> sources;
  Buffer<Index> holes;
  Buffer<Particle<Real>> particles;  ///< Here a bin is times `ways`, plus the way that was taken. It is -1 for none.
  Buffer<Particle<Real>> foreign;    ///< Those for other ranks.
  Buffer<std::int32_t> counts;       ///< Of the foreign ones, and later of the arrivals in each own bin.
  Buffer<std::uint64_t> keys;
  Buffer<std::int32_t> order;
  Buffer<Index> shifts;  ///< By bin: from an arrival's place in the sorted order to its place in the pool.
};

/// Particles of several kinds, kept by tile. An own tile's bins follow each other: its slot, times the count of kinds,
/// plus the kind. On `cpu`, the order within a bin depends on neither threads nor ranks.
template <class Real>
class Store final : public Domain::Member {
 public:
  Store(Domain& domain, const Cell& tile, Index kinds);

  const Tiling& tiling() const { return tiling_; }
  Index kinds() const { return kinds_; }

  /// Appends particles to own tiles, in this order.
  void add(std::span<const Particle<Real>> particles);

  /// Collective. The same for any tiles, in the order of the ranks.
  void send(std::span<const Particle<Real>> particles);

  /// Calls `visit(particles)` for all of these own bins, some at a time.
  void read(std::span<const Index> bins, const std::function<void(std::span<const Particle<Real>>)>& visit);

  /// Collective. For after a kernel has moved particles by a cell at most, and set `leavers` for the bins that have
  /// any. Those whose cell is outside their tile go to its neighbour, and the `dropped` ones vanish.
  /// If they `are_last` in their segments, the others are not looked at.
  void migrate(bool are_last);

  Pool<Real> pool;
  Buffer<std::int32_t> leavers;

 private:
  void follow_cuts(const Decomposition& before) override;
  void append(std::span<const Particle<Real>> particles, Index first, Index factor);
  std::vector<Particle<Real>> exchange(std::span<const Particle<Real>> particles, Index bins_per_tile) const;
  void deliver(Index count);

  Tiling tiling_;
  Index kinds_;
  Traffic<Real> traffic_;
};

/// The kernels. Fills `traffic.particles` from the first `sources`, and closes the holes if it `removes` leavers.
/// Otherwise it copies the whole segments.
template <class On, class Real>
void take_out(On& on, Store<Real>& store, Traffic<Real>& traffic, Index sources, bool removes, bool are_last);

/// Sets the keys, the order and the counts of the first particles.
template <class On, class Real>
void address(On& on, const Store<Real>& store, Traffic<Real>& traffic, Index count);

template <class On, class Real>
void put_in(On& on, Store<Real>& store, const Traffic<Real>& traffic, Index count);

}  // namespace meanfree::tiled
