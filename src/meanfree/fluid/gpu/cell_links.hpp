#pragma once

#include "meanfree/fluid/gpu/segments.hpp"

namespace meanfree::fluid::gpu {

/// The problem's links, regrouped by cell, so that a cell's thread can apply them all.
class CellLinks {
 public:
  CellLinks(const Problem& problem, const Segments& segments);

  std::vector<linked::Record> by_segment;

  std::vector<wall_cell::Record> wall_cells;
  std::vector<std::array<float, 2>> weights;  ///< Of each link: `back` and `behind`.

  /// These two are lists by body and by compartment. The second has the wall cells whose mass is balanced.
  std::vector<std::vector<contact::Record>> contacts;
  std::vector<std::vector<std::int32_t>> closed_cells;
  std::vector<Cell> body_origins;

  std::vector<face_cell::Record> face_cells;
  std::vector<push::Record> pushes;
  std::vector<Index> outlet_links;  ///< The place of what each brings in, among the populations beyond, for odd steps.
  std::vector<outlet_cell::Record> outlet_cells;

  /// Where the values of each push formula and then of each outlet start, and last where they end.
  std::vector<Index> value_starts = {0};

 private:
  void add_walls(const Problem& problem, const Segments& segments, Index run);
  void add_faces(const Problem& problem, const Segments& segments, Index run);

  /// Notes that the next record of a kind is that of cell x.
  void mark(const Segments& segments, Index run, Index x, int lanes, Index records);
};

}  // namespace meanfree::fluid::gpu
