#pragma once

#include "meanfree/fluid/face_links.hpp"
#include "meanfree/fluid/wall_links.hpp"

namespace meanfree::fluid {

/// All that is known of a fluid case before it has a state. It is the same for every device.
struct Problem {
  /// Throws an InputError for whatever is wrong with the case, or if it needs more memory than there is.
  explicit Problem(const Value& root);

  /// What a run will hold.
  double memory_bytes() const;

  Settings settings;
  MaterialMap map;
  Drainage drainage;
  Model model;
  Layout layout;
  WallLinks walls;
  FaceLinks faces;
};

/// Passes end at multiples of this many steps, when outlets and walls take sums over all their cells.
inline constexpr Index round_steps = 24;

}  // namespace meanfree::fluid
