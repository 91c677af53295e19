#pragma once

#include "meanfree/io/atom_file.hpp"
#include "meanfree/md/box.hpp"
#include "meanfree/md/embedded_atoms.hpp"
#include "meanfree/md/units.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree::md {

/// The atoms as `[atoms]` gives them, in their box with its faces.
struct System {
  SimulationBox box;
  Index count;
  Range ids;
  std::function<Atom(Index number)> atom;
  Words elements;  ///< By type, as are the next two. One that is not known is empty.
  std::vector<double> masses;
  std::vector<Index> counts;
  std::optional<double> temperature;
  std::shared_ptr<const EmbeddedAtoms> embedded;  ///< If that is the potential, which then names elements and masses.
  bool is_at_rest = false;                        ///< A perfect lattice with no temperature, which no force stirs.
  bool has_pair_coefficients = false;

  Index types() const { return std::ssize(counts); }
  std::string type_name(Index type) const { return elements[type].empty() ? std::to_string(type + 1) : elements[type]; }
  double degrees_of_freedom() const { return box.dimensions * static_cast<double>(count - 1); }
};

/// `dimensions` is that of `[md]`, if it is given.
System read_system(const Value& root, const Units& units, const std::optional<Value>& dimensions);

}  // namespace meanfree::md
