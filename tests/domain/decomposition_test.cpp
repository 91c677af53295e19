#include "meanfree/domain/decomposition.hpp"

#include "support/property.hpp"

namespace meanfree {
namespace {

Decomposition evenly(const Cell& tiles, const Point& tile_size, int ranks) {
  return {tiles, tile_size, ranks,
          Decomposition::weigh_boxes([](const CellBox& box) { return static_cast<double>(volume(box)); })};
}

TEST(Decomposition, GivesEachTileToOneRank) {
  check_property(200, [] {
    const Cell tiles{any_int(1, 9), any_int(1, 9), any_int(1, 9)};
    const Decomposition decomposition = evenly(tiles, {1.0 * any_int(0, 1), 1, 1}, any_int(1, 40));
    Index total = 0;
    for (int rank = 0; rank < decomposition.ranks(); ++rank) {
      total += volume(decomposition.box(rank));
      for_each_cell(decomposition.box(rank), [&](const Cell& tile) { RC_ASSERT(decomposition.owner(tile) == rank); });
    }
    RC_ASSERT(total == volume(box_up_to(tiles)));
  });
}

TEST(Decomposition, MakesCompactBoxesOfEqualWork) {
  for (const int ranks : {3, 7, 100, 4096}) {
    const Decomposition decomposition = evenly(Cell::all(4642), {0, 1, 1}, ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      const Point sizes(sizes_of(decomposition.box(rank)));
      EXPECT_EQ(sizes[0], 4642);
      EXPECT_NEAR(sizes[1] * sizes[2] * ranks / (4642.0 * 4642), 1, 0.03);
      EXPECT_LT(std::max(sizes[1] / sizes[2], sizes[2] / sizes[1]), 3.1);
    }
  }
}

}  // namespace
}  // namespace meanfree
