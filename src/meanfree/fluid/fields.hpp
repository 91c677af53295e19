#pragma once

#include "meanfree/fluid/problem.hpp"
#include "meanfree/fluid/readings.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree::fluid {

/// The states of cells: the present ones, or their means. The calls are those of an `Engine`.
struct FlowSource {
  std::function<void(std::span<const RowRequest>)> read;
  std::function<void(Index depth)> reach;
};

/// Its velocity, pressure and vorticity.
GridFields grid_fields(const Problem& problem, const FlowSource& source);

}  // namespace meanfree::fluid
