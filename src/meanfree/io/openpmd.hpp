// One moment of an openPMD 1.1 series in HDF5, which all ranks write together. All is collective but the writing of
// values.
#pragma once

#include <set>

#include "meanfree/domain/space.hpp"
#include "meanfree/io/shared_file.hpp"

namespace meanfree::openpmd {

/// The powers of length, mass, time and current in a unit.
using Dimension = std::array<double, 4>;

/// A record may only be named with letters, digits and underscores, so all else becomes one of those.
std::string plain_name(std::string name);

class File {
 public:
  /// The path's name must end in the step, with any zeros before it, and an extension.
  File(const Ranks& ranks, const Path& path, Index step, double time, double time_step);

  /// Adds a scalar mesh for no component, and else that component of a vector. Its values are in SI units, with x
  /// running fastest, at `stagger` cells past the cells' corners.
  SharedFile::Array add_mesh(const std::string& name, const std::string& component, const Dimension& dimension,
                             const Space& space, const Words& axes, const Point& stagger, double time_offset,
                             hdf5::Type type);

  /// The same for a record of particles, whose values times `unit` are in SI units. A particle stands for many, and
  /// its value for one of those. It goes as their number to the power `weighting`.
  struct Record {
    std::string species;
    std::string name;
    Dimension dimension{};
    double weighting = 0;
  };

  SharedFile::Array add_values(const Record& record, const std::string& component, Index count, hdf5::Type type,
                               double unit = 1);
  void add_constant(const Record& record, const std::string& component, Index count, double value);

  void close() { file_.close(); }

 private:
  /// Makes the groups that hold a component, and returns its path.
  std::string make_way(const Words& names);
  void describe(const Record& record, const std::string& component, const std::string& path, double unit);

  SharedFile file_;
  std::string base_;
  std::set<std::string> known_;
};

}  // namespace meanfree::openpmd
