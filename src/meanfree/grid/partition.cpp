#include "meanfree/grid/partition.hpp"

namespace meanfree {

Partition::Partition(const Grid& grid) : Partition(grid, {}, decompose(grid, 1, {}), 0, 0) {}

Partition::Partition(const Grid& grid, const Ranks& ranks, Decomposition decomposition, Index halo, int rank)
    : grid_(grid),
      ranks_(ranks),
      decomposition_(std::move(decomposition)),
      halo_(halo),
      own_(rank < 0 || is_empty(decomposition_.box(rank)) ? CellBox{} : decomposition_.box(rank)) {
  const CellBox held = rows_near(grid, own_, halo + 1);
  for (int a = 1; a < 3; ++a) {
    grid_.first[a] = modulo(held[a].begin, grid.cells[a]);
    grid_.skipped[a] = grid.cells[a] - held[a].size();
  }
  // Rows are numbered by a division, so even a rank with none has a width.
  if (is_empty(own_)) grid_.skipped[1] = 0;
}

Decomposition Partition::decompose(const Grid& grid, int ranks, const std::function<double(const CellBox&)>& work_in) {
  return {grid.cells, {0, 1, grid.dimensions == 3 ? 1.0 : 0.0}, ranks, Decomposition::weigh_boxes(work_in)};
}

Index Partition::depth(const Cell& cell) const {
  Index deepest = 0;
  for (int a = 1; a < 3; ++a) {
    const Index below = own_[a].begin - cell[a];
    const Index above = cell[a] - own_[a].end + 1;
    const Index straight = std::max(below, above);
    const Index around = std::min(below, above) + grid_.cells[a];
    deepest = std::max(deepest, grid_.periodic[a] ? std::min(straight, around) : straight);
  }
  return deepest;
}

std::vector<Index> Partition::own_rows() const {
  std::vector<Index> rows;
  for_each_row(own_, [&](const Cell& first) { rows.push_back(grid_.row_of(first)); });
  return rows;
}

CellBox rows_near(const Grid& grid, const CellBox& rows, Index depth) {
  CellBox found = grown(rows, {0, depth, depth});
  for (int a = 1; a < 3; ++a) {
    if (!grid.periodic[a]) found[a] = found[a].clipped(grid.all()[a]);
    if (found[a].size() >= grid.cells[a]) found[a] = grid.all()[a];
  }
  return found;
}

void for_each_near(const Grid& grid, const CellBox& box, const CellBox& rows, Index depth,
                   const std::function<void(const CellBox&)>& visit) {
  for_each_image(box, rows_near(grid, rows, depth), grid.cells, grid.periodic,
                 [&](const CellBox& part, const Cell& /*periods*/) { visit(part); });
}

}  // namespace meanfree
