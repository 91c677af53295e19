#include "meanfree/domain/domain.hpp"

#include <fmt/format.h>

#include <utility>

#include "meanfree/base/text.hpp"

namespace meanfree {
namespace {

constexpr Index finest_cells = Index{1} << 30;

Space completed(Space space) {
  if (space.dimensions < 1 || space.dimensions > 3) {
    throw InputError(fmt::format("a space cannot have {} dimensions; give 1, 2 or 3", space.dimensions));
  }
  const bool has_cells = space.cells != Cell{};
  for (int a = 0; a < space.dimensions; ++a) {
    if (!has_cells) space.cells[a] = finest_cells;
    if (!(space.size[a] > 0) || !std::isfinite(space.lower[a] + space.size[a]) || space.cells[a] < 1 ||
        space.cells[a] > finest_cells) {
      throw InputError(
          fmt::format("a space in {} dimensions has size {:g}{} along {}; give a finite size above 0, and 1 to {} "
                      "cells or none at all",
                      space.dimensions, space.size[a], has_cells ? fmt::format(" and {} cells", space.cells[a]) : "",
                      axis_names[a], finest_cells));
    }
  }
  for (int a = space.dimensions; a < 3; ++a) {
    space.lower[a] = -0.5;
    space.size[a] = 1;
    space.cells[a] = 1;
    space.periodic[a] = false;
  }
  return space;
}

Decomposition decompose(const Space& space, const Ranks& ranks, const Decomposition::Weigh& weigh) {
  const Point spacings = Point::from([&](int a) { return a < space.dimensions ? space.spacing(a) : 0; });
  return {space.cells, spacings, ranks.count(), weigh};
}

double volume_of(const CellBox& box) {
  const Point sizes(sizes_of(box));
  return sizes[0] * sizes[1] * sizes[2];
}

}  // namespace

Domain::Domain(Device& device, const Ranks& ranks, const Space& space)
    : Domain(device, ranks, space, decompose(completed(space), ranks, Decomposition::weigh_boxes(volume_of))) {}

Domain::Domain(Device& device, const Ranks& ranks, const Space& space, Decomposition decomposition)
    : device_(device),
      ranks_(ranks),
      has_cells_(space.cells != Cell{}),
      space_(completed(space)),
      decomposition_(std::move(decomposition)) {}

void Domain::balance(const Decomposition::Weigh& weigh) { adopt(decompose(space_, ranks_, weigh)); }

void Domain::adopt(Decomposition decomposition) {
  const Decomposition before = std::exchange(decomposition_, std::move(decomposition));
  device_.labelled("new cuts", [&] {
    for (Member* member : members_) member->follow_cuts(before);
  });
}

}  // namespace meanfree
