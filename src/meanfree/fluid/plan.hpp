#pragma once

#include "meanfree/fluid/model.hpp"
#include "meanfree/fluid/shares.hpp"

namespace meanfree::fluid {

/// The program, its libraries, and the slices that outputs work on.
inline constexpr double program_bytes = 20 << 20;

/// What a run on many ranks would choose and need, worked out in one process and in seconds, from a coarser grid.
struct Plan {
  Plan(const Settings& settings, const std::vector<Body>& bodies, const Shares& shares);

  MaterialMap map;
  Model model;
  double fewest_cells = Box::infinity;  ///< Of fluid, on a rank. So are the next four.
  double most_cells = 0;
  double most_work = 0;
  double most_bytes = 0;
  double most_halo_bytes = 0;
  double all_bytes = 0;
  int idle_ranks = 0;
};

}  // namespace meanfree::fluid
