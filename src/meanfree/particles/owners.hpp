#pragma once

#include "meanfree/domain/column.hpp"
#include "meanfree/domain/domain.hpp"

namespace meanfree {

/// Where some particles belong.
struct Owners {
  std::vector<Index> leaving;  ///< How many go to each other rank.
  Index astray = -1;           ///< The first whose position is not finite, if any.
};

/// Wraps the positions through periodic faces, and sets a key for each: 0 if it stays, and else its rank plus 1.
/// A particle past another face belongs to the nearest rank.
Owners find_owners(const Domain& domain, Column& positions, Index count, Buffer<std::uint32_t>& keys);

}  // namespace meanfree
