#pragma once

#include "meanfree/fluid/gpu/cell_links.hpp"

namespace meanfree::fluid::gpu {

/// The host's copy of the tables in a `State`, with the segments that have no links moved to the front.
struct Tables {
  Tables(const Problem& problem, const Segments& all);

  int lane_bits;
  Segments::Tables segments;
  CellLinks links;
  Index plain_segments = 0;
  std::vector<std::int32_t> moved_to;  ///< For each segment's number.
};

/// The most cells that pass to or from the host at once. It is a row at least.
Index staged_cells(const Grid& grid);

/// What a `State` will take, or a little more.
double state_bytes(const Problem& problem);

}  // namespace meanfree::fluid::gpu
