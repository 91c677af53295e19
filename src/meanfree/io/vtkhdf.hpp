#pragma once

#include <functional>

#include "meanfree/grid/grid.hpp"
#include "meanfree/io/hdf5.hpp"

namespace meanfree {

/// One VTKHDF image file, with a point at each cell's centre.
class VtkImage {
 public:
  /// Gives the values in a box of cells, with x running fastest and a cell's components together.
  using Source = std::function<std::vector<double>(const CellBox&)>;

  VtkImage(const Path& path, const Grid& grid, double time);

  /// Reads a few slices at a time, so that no whole field is ever held. Two components get a third of zero, since
  /// VTK's vectors have three.
  void add(const std::string& name, int components, hdf5::Type type, const Source& source);

 private:
  Grid grid_;
  std::array<int, 3> axes_ = {0, 1, 2};  ///< VTK wants those with a single point last, and left out of the arrays.
  hdf5::Object file_;
  hdf5::Object root_;
  hdf5::Object point_data_;
};

}  // namespace meanfree
