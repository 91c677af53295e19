#pragma once

#include "meanfree/geometry/material_map.hpp"

namespace meanfree {

/// The parts into which bodies divide the fluid. Cells are in one part if uncut links along the axes join them.
class Compartments {
 public:
  /// Collective. It knows the live rows.
  explicit Compartments(const MaterialMap& map);

  int count() const { return count_; }

  /// The number, from 0, of a fluid cell's compartment.
  int of(const Cell& cell) const;

 private:
  /// Fluid cells that hang together along a row.
  struct Stretch {
    Index row;
    Range x;
  };

  void number(const Partition& partition, const std::vector<Index>& roots);

  Grid grid_;
  RowLists<Stretch> stretches_;
  std::vector<int> numbers_;
  int count_ = 1;
};

}  // namespace meanfree
