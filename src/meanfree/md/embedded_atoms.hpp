#pragma once

#include "meanfree/io/setfl.hpp"
#include "meanfree/md/units.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree::md {

/// A `[[pair]]` table with `potential = "eam"`.
struct EmbeddedAtoms {
  /// Nothing if the case has no such table. `elements` are those of the types, as far as they are known.
  static std::shared_ptr<const EmbeddedAtoms> read(const Value& root, const Units& units, const Words& elements);

  Setfl file;  ///< In the case's units.
  std::vector<std::size_t> element_of_type;
};

/// Its tables as `physics/eam.hpp` reads them. Each *kind* is an element that the case has.
struct EamTables {
  EamTables() = default;
  explicit EamTables(const EmbeddedAtoms& given);

  std::vector<std::int32_t> kind_of_type;
  Index kinds = 0;
  std::vector<double> embedding;
  std::vector<double> densities;
  std::vector<double> pushes;
};

}  // namespace meanfree::md
