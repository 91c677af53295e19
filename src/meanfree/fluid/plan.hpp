#pragma once

#include "meanfree/fluid/model.hpp"
#include "meanfree/fluid/shares.hpp"
#include "meanfree/run/device_choice.hpp"

namespace meanfree::fluid {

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
