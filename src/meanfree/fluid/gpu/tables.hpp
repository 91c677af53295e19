#pragma once

#include "meanfree/fluid/gpu/cell_links.hpp"

namespace meanfree::fluid::gpu {

/// The host's copy of the tables in a `State`, and the order of a step's work.
///
/// A cell with links takes several times as long as one without, and holds up its whole warp. So such cells are taken
/// out of their segments into a list, and each 32 of them are a task that follows those segments closely enough to find
/// their memory in the cache. A segment at a body goes into the list whole, which also closes its solid gaps.
struct Tables {
  Tables(const Problem& problem, const Segments& all);

  int lane_bits;
  Index last_lane;
  Segments::Tables segments;
  CellLinks links;
  std::vector<segment::Record> tasks;
  std::vector<ListedCell> listed_cells;
  std::vector<ListedLinks> listed_links;
};

/// The steps for which the values of these face formulas are held.
template <class Formulas, class Projection = std::identity>
Index tabulated_steps(const Formulas& formulas, Projection projection = {}) {
  return std::ranges::any_of(formulas, &FaceFormula::varies, projection) ? round_steps : 1;
}

/// The most cells that pass to or from the host at once. It is a row at least.
Index staged_cells(const Grid& grid);

}  // namespace meanfree::fluid::gpu
