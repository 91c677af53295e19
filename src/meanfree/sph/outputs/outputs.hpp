#pragma once

#include "meanfree/run/outputs/field_names.hpp"
#include "meanfree/sph/engine.hpp"

namespace meanfree::sph {

/// What outputs are made from. The engine is there once the run has started.
struct Source {
  const Problem& problem;
  std::function<Engine&()> engine;

  /// In pascals, for an excess of 1.
  double pressure_unit() const { return problem.settings.density * problem.sound_speed * problem.sound_speed; }
};

OutputKind totals_output(const Source& source);
OutputKind force_output(const Source& source);
OutputKind points_output(const Source& source);
OutputKind line_output(const Source& source);
OutputKind image_output(const Source& source);
OutputKind track_output(const Source& source);
OutputKind snapshot_output(const Source& source);

}  // namespace meanfree::sph
