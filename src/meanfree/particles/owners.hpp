#pragma once

#include "meanfree/base/hash.hpp"
#include "meanfree/domain/column.hpp"
#include "meanfree/domain/domain.hpp"

namespace meanfree {

/// The cell by which a particle is owned. In a space with no cells of its own, the id moves it by up to 3e-8 of the
/// box. So a cut can share out a plane of a lattice.
class OwningCell {
 public:
  explicit OwningCell(const Domain& domain) : space_(domain.space()), blur_(domain.has_cells() ? 0 : 32) {}

  /// In cells, to either side.
  Index blur() const { return blur_; }

  MEANFREE_INLINE Cell operator()(const Point& position, Index id) const {
    Cell cell = space_.cell_of(position);
    for (int a = 0; a < space_.dimensions && blur_ > 0; ++a) {
      if (!space_.periodic[a] && (position[a] < space_.lower[a] || position[a] > space_.lower[a] + space_.size[a]))
        continue;
      const auto lot = static_cast<Index>(scramble<std::uint64_t>(3 * id + a + 1) >> 1) & (2 * blur_ - 1);
      cell[a] = std::clamp<Index>(cell[a] + lot - blur_, 0, space_.cells[a] - 1);
    }
    return cell;
  }

 private:
  Space space_;
  Index blur_;
};

/// Where some particles belong.
struct Owners {
  std::vector<Index> leaving;  ///< How many go to each other rank.
  Index astray = -1;           ///< The first whose position is not finite, if any.
};

/// Wraps the positions through periodic faces, and sets a key for each: 0 if it stays, and else its rank plus 1.
/// A particle past another face belongs to the nearest rank.
Owners find_owners(const Domain& domain, Column& positions, const Buffer<Index>& ids, Index count,
                   Buffer<std::uint32_t>& keys);

}  // namespace meanfree
