#pragma once

#include "meanfree/md/engine.hpp"
#include "meanfree/run/access.hpp"

namespace meanfree::md {

/// What outputs are made from. The engine is there once the run has started.
struct Source {
  const Problem& problem;
  std::function<Engine&()> engine;

  /// "atoms" for all, and then the names of the types, each once.
  Words species_names() const;

  /// The own atoms of some of those, with these ids or with any.
  std::vector<AtomRow> rows(std::span<const std::size_t> species, const std::vector<Index>& ids = {}) const;

  /// An output's `species`, which defaults to all.
  std::vector<std::size_t> pick(const Value& table) const;
};

std::vector<OutputKind> output_kinds(const Source& source);
std::unique_ptr<Access> make_access(const Source& source);

OutputKind rdf_output(const Source& source);
OutputKind image_output(const Source& source);
OutputKind snapshot_output(const Source& source);

}  // namespace meanfree::md
