#pragma once

#include <functional>
#include <span>
#include <vector>

#include "meanfree/base/cell_box.hpp"
#include "meanfree/base/real.hpp"

namespace meanfree {

/// Gives each rank a box of tiles, by halving the ranks and the work again and again (Berger and Bokhari 1987). A box
/// is empty where there are too few tiles.
class Decomposition {
 public:
  /// Cut m parts rank m - 1 from rank m: it has an axis, and the first tile above it.
  using Cut = std::array<Index, 2>;

  /// Asks for the work in `box` below each of some planes across an axis.
  struct Slicing {
    static constexpr int planes = 33;

    int rank;  ///< The box's first.
    CellBox box;
    int axis;
    Range between;  ///< The first plane and the last.

    Index step() const { return std::max<Index>(divide_up(between.size(), planes - 1), 1); }
    Index plane(Index number) const { return std::min(between.begin + number * step(), between.end); }
  };

  /// Answers each slicing in turn. `so_far` gives each box's tiles to its first rank.
  using Weigh = std::function<std::vector<double>(const Decomposition& so_far, std::span<const Slicing>)>;

  /// The same for the work in any box, where each rank can tell that by itself.
  static Weigh weigh_boxes(const std::function<double(const CellBox&)>& work_in);

  /// Cuts go across the longest side that balances well, for tiles of this size. An axis with size 0 is never cut.
  Decomposition(const Cell& tiles, const Point& tile_size, int ranks, const Weigh& weigh);

  /// With the `cuts` of another.
  Decomposition(const Cell& tiles, std::vector<Cut> cuts);

  /// The same cuts, counted in the cells of a space whose tiles have this many each.
  Decomposition in_cells(const Cell& tile, const Cell& cells) const;

  int ranks() const { return static_cast<int>(boxes_.size()); }
  const CellBox& box(int rank) const { return boxes_[rank]; }
  const std::vector<Cut>& cuts() const { return cuts_; }
  int owner(const Cell& tile) const { return owner(cuts_, ranks(), tile); }

  /// The same in a kernel, from a view of the cuts.
  template <class Cuts>
  MEANFREE_INLINE static int owner(const Cuts& cuts, int ranks, const Cell& tile) {
    int first = 0;
    for (int end = ranks; end - first > 1;) {
      const int middle = (first + end) / 2;
      const Cut cut = cuts[middle];
      (tile[cut[0]] < cut[1] ? end : first) = middle;
    }
    return first;
  }

 private:
  std::vector<Cut> cuts_;
  std::vector<CellBox> boxes_;
};

/// Calls `visit(part, periods)` for each part of `box` that lies in `region` once it is moved by whole periods. The
/// region may reach past periodic faces, however far.
void for_each_image(const CellBox& box, const CellBox& region, const Cell& tiles, const std::array<bool, 3>& periodic,
                    const std::function<void(const CellBox& part, const Cell& periods)>& visit);

}  // namespace meanfree
