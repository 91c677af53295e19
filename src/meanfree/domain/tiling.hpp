#pragma once

#include "meanfree/base/extent.hpp"
#include "meanfree/domain/domain.hpp"

namespace meanfree {

/// A domain's cells, grouped into tiles of one size. The last along an axis may be smaller. Ranks own whole tiles.
/// A tile has a *number* in the whole space, and a *slot* on its rank.
struct Tiling {
  Cell cells;
  Cell size;
  std::array<bool, 3> periodic;
  CellBox own;

  /// One rank that owns all.
  Tiling(const Space& space, const Cell& tile) : cells(space.cells), size(tile), periodic(space.periodic) {
    own = box_up_to(counts());
  }

  /// The domain's cuts must run between the tiles.
  Tiling(const Domain& domain, const Cell& tile) : Tiling(domain.space(), tile) {
    for (int a = 0; a < 3; ++a) {
      own[a] = {divide_up(domain.own_cells()[a].begin, size[a]), divide_up(domain.own_cells()[a].end, size[a])};
    }
  }

  MEANFREE_INLINE Cell counts() const {
    return Cell::from([&](int a) { return divide_up(cells[a], size[a]); });
  }

  MEANFREE_INLINE Index slots() const { return volume(own); }
  MEANFREE_INLINE Index slot_of(const Cell& tile) const { return place_in(own, tile); }
  MEANFREE_INLINE Index number_of(const Cell& tile) const { return Extent<3>{counts()}.linear(tile); }
  MEANFREE_INLINE Cell tile_in(Index slot) const { return corner_of(own) + position(sizes_of(own), slot); }
  MEANFREE_INLINE Cell tile_numbered(Index number) const { return position(counts(), number); }

  MEANFREE_INLINE Cell tile_of(const Cell& cell) const {
    return Cell::from([&](int a) { return cell[a] / size[a]; });
  }

  MEANFREE_INLINE CellBox cells_of(const Cell& tile) const {
    CellBox box;
    for (int a = 0; a < 3; ++a) box[a] = {tile[a] * size[a], std::min((tile[a] + 1) * size[a], cells[a])};
    return box;
  }

  /// Cuts between tiles, in cells, that give the ranks equal work. `weigh` counts in tiles.
  Decomposition decompose(int ranks, const Decomposition::Weigh& weigh) const;

  /// Collective. If the work in the own tiles, in whole numbers by slot, can be shared out markedly better, this does
  /// so and returns true.
  bool balance(Domain& domain, std::span<const double> work) const;

 private:
  MEANFREE_INLINE static Cell position(const Cell& sizes, Index number) {
    const auto found = Extent<3>{sizes}.position(number);
    return {found[0], found[1], found[2]};
  }
};

}  // namespace meanfree
