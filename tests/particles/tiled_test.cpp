// Tiled particles and patches, against brute force.
#include <map>

#include "meanfree/base/hash.hpp"
#include "meanfree/grid/patches.hpp"
#include "meanfree/particles/tiled/store.hpp"
#include "support/ranks.hpp"

namespace meanfree {
namespace {

class TilesTogether : public OnEachKind {
 protected:
  Cell any_tile(Dice& dice, const Space& space) {
    return Cell::from([&](int a) { return a < space.dimensions ? dice.whole(1, 5) : 1; });
  }

  /// Far more work in one corner.
  static void recut(Domain& domain, const Cell& tile, Index corner) {
    const Tiling tiling(domain, tile);
    std::vector<double> work;
    for_each_cell(tiling.own, [&](const Cell& own) { work.push_back(own[0] + own[1] <= corner ? 50 : 1); });
    tiling.balance(domain, work);
  }

  Domain tiled_domain(Space space, const Cell& tile) {
    for (int a = space.dimensions; a < 3; ++a) space.cells[a] = 1;
    const auto tiles_in = [](const CellBox& box) { return static_cast<double>(volume(box)); };
    return {*device, world(), space,
            Tiling(space, tile).decompose(world().count(), Decomposition::weigh_boxes(tiles_in))};
  }
};

INSTANTIATE_TEST_SUITE_P(, TilesTogether, testing::Values(DeviceKind::cpu, DeviceKind::checked, DeviceKind::cuda),
                         OnEachKind::name_of);

TEST_P(TilesTogether, EachPointOfAPatchInUseIsAddedToItsCell) {
  for_random_trials(30, [&](Dice& dice) {
    const Space given = dice.space(static_cast<int>(dice.whole(2, 3)), 11);
    const Cell tile = any_tile(dice, given);
    Domain domain = tiled_domain(given, tile);
    const Space& space = domain.space();
    const Cell below = any_tile(dice, space) - Cell::all(1);
    const Cell above = any_tile(dice, space) - Cell::all(1);
    Patches<double> patches(domain, tile, below, above, 1);
    Field<double> field(domain, "sums", 1);
    for (Index round = 0; round < 2; ++round) {
      const Tiling tiling(domain, tile);
      std::map<std::array<Index, 3>, double> expected;
      std::vector<Index> used;
      for_each_cell(box_up_to(tiling.counts()), [&](const Cell& each) {
        if (dice.chance(0.3)) return;
        const CellBox cells = tiling.cells_of(each);
        std::vector<double> values;
        for_each_cell(box_up_to(patches.sizes()), [&](const Cell& point) {
          const bool is_reached = contains(box_up_to(below + sizes_of(cells) + above), point);
          const Cell cell = corner_of(cells) - below + point;
          expected[Cell::from([&](int a) { return space.periodic[a] ? modulo(cell[a], space.cells[a]) : cell[a]; })] +=
              values.emplace_back(is_reached ? dice.whole(1, 1000) : 0);
        });
        if (contains(tiling.own, each))
          patches.values().write(used.emplace_back(tiling.slot_of(each)) * std::ssize(values), values);
      });
      patches.use(used);
      patches.sum_into(std::array{&field}, false);
      std::vector<double> wanted;
      for_each_cell(domain.own_cells(), [&](const Cell& cell) { wanted.push_back(expected[cell]); });
      EXPECT_EQ(field.read(), wanted);
      recut(domain, tile, dice.whole(0, 2));
    }
  });
}

using Particle = tiled::Particle<float>;

/// A step of -1, 0 or 1 along each axis. All drift one way, so that some tiles overflow.
Cell step_of(Index id, Index round, int dimensions) {
  const std::uint64_t bits = scramble<std::uint64_t>(1000 * id + round);
  return Cell::from(
      [&](int a) { return a < dimensions ? std::min<Index>(static_cast<Index>((bits >> (8 * a)) % 5) - 1, 1) : 0; });
}

TEST_P(TilesTogether, ParticlesReachTheirTilesWholeAndOnce) {
  for_random_trials(20, [&](Dice& dice) {
    Space given = dice.space(static_cast<int>(dice.whole(2, 3)), 11);
    given.periodic = {true, true, true};
    const Cell tile = any_tile(dice, given);
    Domain domain = tiled_domain(given, tile);
    const Space& space = domain.space();
    tiled::Store<float> store(domain, tile, 2);
    const Tiling& tiling = store.tiling();
    std::map<Index, Cell> expected;
    std::vector<Particle> made;
    for (Index id = 0, count = dice.whole(0, 600); id < count; ++id) {
      const Cell cell = expected[id] =
          Cell::from([&](int a) { return dice.whole(0, std::min<Index>(space.cells[a] - 1, 3)); });
      const Cell own = tiling.tile_of(cell);
      Particle particle{{tiled::encode_cell<float>(Vec<float>(cell - corner_of(tiling.cells_of(own))))},
                        id,
                        2 * tiling.number_of(own) + id % 2};
      particle.numbers[tiled::weight] = static_cast<float>(id);
      if (id % world().count() == world().rank()) made.push_back(particle);
    }
    store.send(made);

    for (Index round = 0; round < 5; ++round) {
      const auto is_dropped = [&](Index id) { return (id + round) % 37 == 0; };
      std::vector<std::int32_t> leavers;
      for (const tiled::Segment& segment : store.pool.segments) {
        const Range range{segment.first, segment.first + segment.count};
        const CellBox inside = box_up_to(sizes_of(tiling.cells_of(tiling.tile_in(std::ssize(leavers) / 2))));
        std::vector<float> codes = store.pool.numbers[tiled::cell].read(range);
        leavers.push_back(0);
        for (auto code = codes.begin(); const Index id : store.pool.ids.read(range)) {
          const std::array<float, 3> at = tiled::decode_cell(*code);
          const Cell cell = Cell(Point(at[0], at[1], at[2])) + step_of(id, round, space.dimensions);
          *code++ = is_dropped(id) ? tiled::dropped : tiled::encode_cell<float>(Vec<float>(cell));
          leavers.back() += is_dropped(id) || !contains(inside, cell) ? 1 : 0;
        }
        store.pool.numbers[tiled::cell].write(range.begin, codes);
      }
      store.leavers.write(0, leavers);
      store.migrate(false);
      if (round == 2) recut(domain, tile, dice.whole(0, 2));

      std::erase_if(expected, [&](const auto& entry) { return is_dropped(entry.first); });
      std::multimap<Index, Cell> wanted;
      for (auto& [id, cell] : expected) {
        cell = Cell::from([&, moved = cell + step_of(id, round, space.dimensions)](int a) {
          return modulo(moved[a], space.cells[a]);
        });
        if (contains(domain.own_cells(), cell)) wanted.emplace(id, cell);
      }
      std::vector<Index> bins(store.pool.segments.size());
      std::iota(bins.begin(), bins.end(), 0);
      std::multimap<Index, Cell> found;
      store.read(bins, [&](std::span<const Particle> particles) {
        for (const Particle& particle : particles) {
          const std::array<float, 3> at = tiled::decode_cell(particle.numbers[tiled::cell]);
          found.emplace(particle.id, corner_of(tiling.cells_of(tiling.tile_numbered(particle.bin / 2))) +
                                         Cell(Point(at[0], at[1], at[2])));
          EXPECT_TRUE(particle.bin % 2 == particle.id % 2 &&
                      particle.numbers[tiled::weight] == static_cast<float>(particle.id));
        }
      });
      EXPECT_TRUE(found == wanted);
    }
  });
}

}  // namespace
}  // namespace meanfree
