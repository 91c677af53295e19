#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "meanfree/geometry/shape.hpp"
#include "meanfree/grid/partition.hpp"
#include "meanfree/grid/row_lists.hpp"

namespace meanfree {

struct Body {
  std::string name;
  std::shared_ptr<const Shape> shape;
  bool is_container = false;
  std::string place;  ///< Where the case defines it, for messages.
  std::string note;   ///< What was made of its file, if it has one.

  /// For a sheet that stands a little before where it was meant: how far a probe there must move to be in front of it.
  std::function<Point(const Point&)> lift;
};

/// For each point, whether it is inside any of them.
std::vector<bool> in_any(const std::vector<Body>& bodies, std::span<const Point> points);

/// Which body each cell's centre lies in, and where surfaces cut the links of the other cells.
/// Material 0 is fluid, and n is the n-th body. Where bodies overlap, the earlier one counts. A rank has
/// the rows that it holds, and the counts are of the whole grid.
class MaterialMap {
 public:
  /// Collective. If it `refuses`, it throws an InputError for a body that the grid does not see, or that leaves no
  /// fluid.
  MaterialMap(Partition partition, std::vector<Body> bodies, bool refuses = true);

  const Partition& partition() const { return partition_; }
  const Grid& grid() const { return partition_.grid(); }
  const std::vector<Body>& bodies() const { return bodies_; }

  std::span<const Span> solids(Index row) const { return solids_[row]; }
  int material(const Cell& cell) const;

  /// Calls `visit(range)` for each stretch of fluid cells in the row.
  template <class Visit>
  void for_each_fluid_span(Index row, const Visit& visit) const {
    Index begin = 0;
    for (const Span& solid : solids(row)) {
      if (begin < solid.x.begin) visit(Range{begin, solid.x.begin});
      begin = solid.x.end;
    }
    if (begin < grid().cells[0]) visit(Range{begin, grid().cells[0]});
  }

  Index fluid_cells_in(Index row) const;

  /// The nearest cut on each cut link of the fluid cells, by x and then by direction.
  std::span<const Cut> cuts(Index row) const { return cuts_[row]; }
  std::span<const Cut> cuts(const Cell& cell) const;
  const Cut* cut(const Cell& cell, const Cell& offset) const;

  Index fluid_cells() const { return fluid_cells_; }

  /// The solid cells of a body.
  Index cells_of(int material) const { return cells_of_[material - 1]; }

  /// How many cells a body, or a container's inside, spans along each axis within the domain.
  Point cells_across(int material) const;

  /// The area of all bodies that the fluid wets, in cell faces, taken as a staircase.
  Index wetted_faces() const { return wetted_faces_; }

  std::size_t bytes() const { return solids_.bytes() + cuts_.bytes(); }

 private:
  void overlay(std::vector<Span> spans);
  void keep_nearest(std::vector<Cut> cuts);
  void take_stock();

  Partition partition_;
  std::vector<Body> bodies_;
  RowLists<Span> solids_;
  RowLists<Cut> cuts_;
  std::vector<Index> cells_of_;
  std::vector<Box> surfaces_;
  Index fluid_cells_ = 0;
  Index wetted_faces_ = 0;
};

}  // namespace meanfree
