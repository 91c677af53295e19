#pragma once

#include "meanfree/fluid/gpu/segments.hpp"

namespace meanfree::fluid::gpu {

/// A point of a push formula, or of an outlet's.
struct FacePoint {
  Index formula;
  Index point;
};

/// The problem's links, regrouped by cell, so that a cell's thread can apply them all.
class CellLinks {
 public:
  CellLinks(const Problem& problem, const Segments& segments);

  struct Linked {
    std::int32_t segment;
    std::int32_t lane;
    ListedLinks links;
  };

  std::vector<Linked> cells;  ///< Those that have links, in their order.

  std::vector<wall_cell::Record> wall_cells;
  std::vector<std::array<float, 2>> weights;  ///< Of each link: `back` and `behind`.

  /// These two are lists of own cells, by body and by compartment. The second has the wall cells whose mass is
  /// balanced.
  std::vector<std::vector<contact::Record>> contacts;
  std::vector<std::vector<std::int32_t>> closed_cells;
  std::vector<Cell> body_origins;

  std::vector<face_cell::Record> face_cells;
  std::vector<FacePoint> pushes;
  std::vector<Index> outlet_links;  ///< The place of what each brings in, among the populations beyond, for odd steps.
  std::vector<outlet_cell::Record> outlet_cells;
  std::vector<FacePoint> excesses;  ///< For each of those.
  std::vector<drive::Record> drives;

 private:
  /// Each returns the x of the cells that it has added.
  std::vector<Index> add_walls(const Problem& problem, Index run);
  std::vector<Index> add_faces(const Problem& problem, Index run);
  void add_drives(const Problem& problem);

  std::vector<Index> link_numbers_;  ///< Here, of each of the problem's wall links.
};

}  // namespace meanfree::fluid::gpu
