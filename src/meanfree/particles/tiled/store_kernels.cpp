#include "meanfree/device/block_loops.hpp"
#include "meanfree/particles/tiled/store.hpp"
#include "meanfree/particles/tiled/view.hpp"

namespace meanfree::tiled {

template <class On, class T>
struct MoveSegments {
  View<On, const Move> moves;
  View<On, const T> from;
  View<On, T> to;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const Move move = moves[block.index()];
    for_each_in(block, Range{0, move.count}, [&](Index i) { to[move.to + i] = from[move.from + i]; });
  }
};

template <class On, class T>
void move_segments(On& on, const Buffer<Move>& moves, const Buffer<T>& from, Buffer<T>& to) {
  launch(on, "make room", Blocks{moves.size(), loop_threads(On::kind)}, MoveSegments<On, T>{moves, from, to});
}

template <class On, class Real>
struct TakeOut {
  using Source = typename Traffic<Real>::Source;

  Tiling tiling;
  Index kinds;
  PoolView<On, Real> pool;
  View<On, const Source> sources;
  View<On, Index> holes;
  View<On, Particle<Real>> particles;
  View<On, Particle<Real>> foreign;
  View<On, std::int32_t> foreign_count;
  bool removes;
  bool are_last;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    enum : std::uint8_t { left, opened, closed };
    const Source source = sources[block.index()];
    const Segment segment = pool.segments[source.bin];
    const Cell tile = tiling.tile_in(source.bin / kinds);
    const Index kind = source.bin % kinds;
    if (!removes) {
      const Index bin = tiling.number_of(tile) * kinds + kind;
      for_each_in(block, Range{0, segment.count},
                  [&](Index i) { particles.set(source.first + i, pool.get(segment.first + i, bin)); });
      return;
    }
    const Cell sizes = sizes_of(tiling.cells_of(tile));
    const Range tail{segment.first + segment.count - source.count, segment.first + segment.count};
    const auto counters = shared<std::int32_t>(block, "counters", 3);
    const auto next = [&](Index counter) { return source.first + add_in_block<On>(counters, counter, 1); };
    for_each_in(block, Range{0, 3}, [&](Index i) { counters.set(i, 0); });
    block.barrier();
    for_each_in(block, Range{are_last ? tail.begin : segment.first, tail.end}, [&](Index i) {
      if (stays(i, sizes)) return;
      particles.set(next(left), redirect(pool.get(i), tile, sizes, kind));
      if (i < tail.begin) holes.set(next(opened), i);
    });
    if (are_last) return;
    block.barrier();
    for_each_in(block, tail, [&](Index i) {
      if (stays(i, sizes)) pool.set(holes.get(next(closed)), pool.get(i));
    });
  }

  MEANFREE_INLINE bool stays(Index i, const Cell& sizes) const {
    const std::array<Real, 3> at = pool.cell_of(i);
    bool inside = true;
    for (int a = 0; a < 3; ++a) inside = inside && at[a] >= 0 && at[a] < static_cast<Real>(sizes[a]);
    return inside;
  }

  MEANFREE_INLINE Particle<Real> redirect(Particle<Real> particle, Cell tile, const Cell& sizes, Index kind) const {
    particle.bin = -1;
    if (particle.numbers[cell] == dropped) return particle;
    std::array<Real, 3> at = decode_cell(particle.numbers[cell]);
    Index way = 0;
    unroll<0, 3>([&](auto a) {
      const int step = at[a] < 0 ? -1 : at[a] >= static_cast<Real>(sizes[a]) ? 1 : 0;
      way = 3 * way + step + 1;
      if (step > 0) {
        tile[a] = (tile[a] + 1) * tiling.size[a] < tiling.cells[a] ? tile[a] + 1 : 0;
        at[a] = 0;
      } else if (step < 0) {
        tile[a] = tile[a] > 0 ? tile[a] - 1 : tiling.counts()[a] - 1;
        at[a] = static_cast<Real>(tiling.cells_of(tile)[a].size() - 1);
      }
    });
    particle.numbers[cell] = encode_cell(at);
    particle.bin = (tiling.number_of(tile) * kinds + kind) * ways + way;
    if (contains(tiling.own, tile)) return particle;
    foreign.set(foreign_count.atomic_add(0, 1), particle);
    particle.bin = -1;
    return particle;
  }
};

template <class On, class Real>
void take_out(On& on, Store<Real>& store, Traffic<Real>& traffic, Index sources, bool removes, bool are_last) {
  launch(on, "take from tiles", Blocks{sources, loop_threads(On::kind), shared_bytes_of<std::int32_t>(3)},
         TakeOut<On, Real>{store.tiling(), store.kinds(), PoolView<On, Real>(store.pool), traffic.sources,
                           traffic.holes, traffic.particles, traffic.foreign, traffic.counts, removes, are_last});
}

template <class On, class Real>
void address(On& on, const Store<Real>& store, Traffic<Real>& traffic, Index count) {
  const View<On, const Particle<Real>> particles(traffic.particles);
  const View<On, std::uint64_t> keys(traffic.keys);
  const View<On, std::int32_t> order(traffic.order);
  const View<On, std::int32_t> counts(traffic.counts);
  const Tiling tiling = store.tiling();
  const Index kinds = store.kinds();
  const bool owns_all = tiling.own == box_up_to(tiling.counts());
  launch(on, "address particles", count, [=] MEANFREE_LAMBDA(Index i) {
    const Index per_tile = kinds * ways;
    const Index given = particles[i].bin;
    const Index key = given < 0  ? tiling.slots() * per_tile
                      : owns_all ? given
                                 : tiling.slot_of(tiling.tile_numbered(given / per_tile)) * per_tile + given % per_tile;
    keys[i] = key;
    order[i] = static_cast<std::int32_t>(i);
    if (given >= 0) counts.atomic_add(key / ways, 1);
  });
}

template <class On, class Real>
void put_in(On& on, Store<Real>& store, const Traffic<Real>& traffic, Index count) {
  const PoolView<On, Real> pool(store.pool);
  const View<On, const Particle<Real>> particles(traffic.particles);
  const View<On, const std::uint64_t> keys(traffic.keys);
  const View<On, const std::int32_t> order(traffic.order);
  const View<On, const Index> shifts(traffic.shifts);
  launch(on, "put into tiles", count,
         [=] MEANFREE_LAMBDA(Index i) { pool.set(shifts[keys[i] / ways] + i, particles[order[i]]); });
}

MEANFREE_INSTANTIATE(move_segments, float);
MEANFREE_INSTANTIATE(move_segments, double);
MEANFREE_INSTANTIATE(move_segments, Index);
MEANFREE_INSTANTIATE(take_out, float);
MEANFREE_INSTANTIATE(take_out, double);
MEANFREE_INSTANTIATE(address, float);
MEANFREE_INSTANTIATE(address, double);
MEANFREE_INSTANTIATE(put_in, float);
MEANFREE_INSTANTIATE(put_in, double);

}  // namespace meanfree::tiled
