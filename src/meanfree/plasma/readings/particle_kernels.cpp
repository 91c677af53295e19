#include "meanfree/plasma/readings/particle_kernels.hpp"

#include "meanfree/plasma/sweep_view.hpp"

namespace meanfree::plasma {

/// What a kernel holds of a batch.
template <class On, class Real>
struct BatchView {
  explicit BatchView(const Batch<Real>& batch)
      : layout(batch.layout),
        tiling(batch.store.tiling()),
        kind(batch.kind),
        kinds(batch.store.kinds()),
        visits(batch.visits_on_device),
        pool(batch.store.pool),
        momenta{{*batch.momenta[0], *batch.momenta[1], *batch.momenta[2]}} {}

  /// One tile of it.
  struct Tile {
    const BatchView& batch;
    Visit visit;
    tiled::Segment segment;
    TileFrame<Real> frame;

    MEANFREE_INLINE Range particles() const { return {segment.first, segment.first + segment.count}; }
    MEANFREE_INLINE bool is_lost(Index i) const {
      return frame.has_face && frame.is_lost(batch.pool.cell_of(i), batch.pool.vector(tiled::offset, i));
    }
    MEANFREE_INLINE Point position(Index i) const {
      return frame.position(batch.layout, batch.pool.cell_of(i), batch.pool.vector(tiled::offset, i));
    }
    MEANFREE_INLINE Real weight(Index i) const { return batch.pool.numbers[tiled::weight].get(i); }

    MEANFREE_INLINE Triple<Real> u(Index i) const {
      const Index place = i + visit.result_shift(segment);
      return {batch.momenta[0][place], batch.momenta[1][place], batch.momenta[2][place]};
    }
  };

  MEANFREE_INLINE Tile tile(Index number) const {
    const Visit visit = visits[number];
    return {*this, visit, pool.segments[visit.slot * kinds + kind], {layout, tiling, visit.slot}};
  }

  Layout layout;
  Tiling tiling;
  Index kind;
  Index kinds;
  View<On, const Visit> visits;
  tiled::PoolView<On, Real> pool;
  std::array<View<On, const Real>, 3> momenta;
};

template <class On, class Real>
struct TallyTile {
  /// So many running sums let a CPU use its vectors and a GPU its threads, with the order fixed.
  static constexpr Index width = 256;

  BatchView<On, Real> batch;
  View<On, Point> results;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const auto tile = batch.tile(block.index());
    const auto sums = shared<double>(block, "sums", 3 * width);
    const Index used = std::min(tile.segment.count, Index{width});
    for_each_in(block, Cell(3 * width, 1, 1), [=](Index n, Index, Index) { sums.set(n, 0); });
    block.barrier();
    for (Index first = tile.segment.first; first < tile.particles().end; first += width) {
      const Cell some(std::min(tile.particles().end - first, Index{width}), 1, 1);
      const auto add = [=](Index n, Real count) {
        const double weight = count * tile.weight(first + n);
        sums[n] += count;
        sums[width + n] += weight;
        sums[2 * width + n] += weight * kinetic_part(tile.u(first + n));
      };
      if (tile.frame.has_face) {
        for_each_in(block, some, [=](Index n, Index, Index) { add(n, tile.is_lost(first + n) ? 0 : 1); });
      } else {
        for_each_in(block, some, [=](Index n, Index, Index) { add(n, 1); });
      }
    }
    block.barrier();
    for_each_in(block, Range{0, 1}, [&](Index) {
      Point all;
      for (Index n = 0; n < used; ++n) all += Point(sums.get(n), sums.get(width + n), sums.get(2 * width + n));
      results.set(block.index(), all);
    });
  }
};

template <class On, class Real>
void tally_tiles(On& on, const Batch<Real>& batch, Buffer<Point>& results) {
  using Kernel = TallyTile<On, Real>;
  reserve(results, std::ssize(batch.visits));
  launch(on, "tally particles",
         Blocks{std::ssize(batch.visits), loop_threads(On::kind), shared_bytes_of<double>(3 * Kernel::width)},
         Kernel{BatchView<On, Real>(batch), results});
}

template <class On, class Real>
struct BinTile {
  BatchView<On, Real> batch;
  Binning binning;
  View<On, Index> bins;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const auto tile = batch.tile(block.index());
    for_each_in(block, tile.particles(), [&](Index i) {
      if (tile.is_lost(i)) return;
      const Index bin = binning.bin_of([&] { return tile.position(i); }, [&] { return tile.u(i); });
      if (bin >= 0) bins.atomic_add(bin, binning.whole(tile.weight(i)));
    });
  }
};

template <class On, class Real>
void add_to_bins(On& on, const Batch<Real>& batch, const Binning& binning, Buffer<Index>& bins) {
  launch(on, "histogram", Blocks{std::ssize(batch.visits), loop_threads(On::kind)},
         BinTile<On, Real>{BatchView<On, Real>(batch), binning, bins});
}

template <class On, class Real>
struct ListTile {
  BatchView<On, Real> batch;
  View<On, const Index> ids;
  double weight_unit;
  View<On, ParticleRow> rows;
  View<On, std::int32_t> counts;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const auto tile = batch.tile(block.index());
    const auto count = shared<std::int32_t>(block, "count", 1);
    for_each_in(block, Range{0, 1}, [&](Index) { count.set(0, 0); });
    block.barrier();
    for_each_in(block, tile.particles(), [&](Index i) {
      const Index id = batch.pool.ids.get(i);
      if (!is_wanted(id) || tile.is_lost(i)) return;
      const Triple<Real> u = tile.u(i);
      rows.set(tile.visit.first_result + add_in_block<On>(count, 0, 1),
               {id, tile.position(i), {u[0], u[1], u[2]}, weight_unit * tile.weight(i)});
    });
    block.barrier();
    for_each_in(block, Range{0, 1}, [&](Index) { counts.set(block.index(), count.get(0)); });
  }

  MEANFREE_INLINE bool is_wanted(Index id) const {
    Range left{0, ids.size()};
    while (left.size() > 1) {
      const Index middle = (left.begin + left.end) / 2;
      (id < ids[middle] ? left.end : left.begin) = middle;
    }
    return left.empty() || ids[left.begin] == id;
  }
};

template <class On, class Real>
void list_rows(On& on, const Batch<Real>& batch, const Buffer<Index>& ids, double weight_unit,
               Buffer<ParticleRow>& rows, Buffer<std::int32_t>& counts) {
  reserve(rows, batch.momenta[0]->size());
  reserve(counts, std::ssize(batch.visits));
  launch(on, "list particles",
         Blocks{std::ssize(batch.visits), loop_threads(On::kind), shared_bytes_of<std::int32_t>(1)},
         ListTile<On, Real>{BatchView<On, Real>(batch), ids, weight_unit, rows, counts});
}

MEANFREE_INSTANTIATE(tally_tiles, float);
MEANFREE_INSTANTIATE(tally_tiles, double);
MEANFREE_INSTANTIATE(add_to_bins, float);
MEANFREE_INSTANTIATE(add_to_bins, double);
MEANFREE_INSTANTIATE(list_rows, float);
MEANFREE_INSTANTIATE(list_rows, double);

}  // namespace meanfree::plasma
