// Atoms from the files of other programs. See docs/md.md for what is taken and what is refused.
#pragma once

#include "meanfree/base/text.hpp"
#include "meanfree/io/files.hpp"
#include "meanfree/io/lines.hpp"

namespace meanfree {

struct Atom {
  Index id = 0;
  int type = 0;  ///< From 0.
  Point position;
  Point velocity;
};

struct AtomFile {
  static constexpr Index most_types = 128;

  Point origin;
  std::array<Point, 3> edges;
  std::vector<Atom> atoms;     ///< By rising id.
  Words elements;              ///< By type. One that is not known is empty.
  std::vector<double> masses;  ///< Likewise, with 0.
  bool has_momenta = false;    ///< In place of velocities, in the units of ASE.
  bool has_pair_coefficients = false;
  std::string units;  ///< These two are known for a snapshot of meanfree.
  bool is_flat = false;
};

/// LAMMPS data, or the first frame of extended XYZ, whichever its content is. Throws an InputError that names the line.
AtomFile read_atoms(const Path& path);

AtomFile read_lammps_data(Lines lines);
AtomFile read_xyz(Lines lines);

}  // namespace meanfree
