// Files that ParaView opens, each of one moment and written by all ranks together. All calls are collective.
#pragma once

#include "meanfree/grid/field.hpp"
#include "meanfree/io/hdf5.hpp"
#include "meanfree/particles/particle_set.hpp"

namespace meanfree {

/// Values in the cells of a space.
struct ImageArray {
  std::string name;
  Index components;  ///< Two get a third of zero, since VTK's vectors have three.
  hdf5::Type type;

  /// For a box of own cells, with x running fastest and a cell's components together.
  std::function<std::vector<double>(const CellBox&)> read;
};

/// An image with a point at each cell's centre. It reads a part of the own cells at a time, and never holds a whole
/// array.
void write_vtk(const Path& path, double time, const Ranks& ranks, const Space& space, const CellBox& own_cells,
               const std::vector<ImageArray>& arrays);

/// The same of fields in one domain.
void write_vtk(const Path& path, double time, const std::vector<std::reference_wrapper<const FieldBase>>& fields);

/// The owned particles as points, with their ids and these properties.
void write_vtk(const Path& path, double time, const ParticleSet& particles, const Properties& properties = {});

}  // namespace meanfree
