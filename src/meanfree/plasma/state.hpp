#pragma once

#include "meanfree/plasma/populations.hpp"

namespace meanfree::plasma {

/// All that the next steps depend on.
template <class Real>
struct State {
  State(const Problem& problem, Device& device, Index step);

  /// Shares the tiles out anew, if that gains enough.
  void balance();

  const Problem& problem;
  Index step;
  Layout layout;
  Cell tile;
  Domain domain;
  Maxwell<Real> fields;
  std::optional<Populations<Real>> particles;
};

/// In a form that depends on neither tiles nor ranks. See docs/checkpoints.md.
template <class Real>
void save_state(State<Real>& state, CheckpointWriter& writer);

template <class Real>
void restore_state(State<Real>& state, const CheckpointReader& reader);

template <class Real>
std::uint64_t hash_state(State<Real>& state);

}  // namespace meanfree::plasma
