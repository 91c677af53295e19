#pragma once

#include "meanfree/run/access.hpp"
#include "meanfree/run/outputs/field_names.hpp"
#include "meanfree/run/outputs/track.hpp"
#include "meanfree/sph/engine.hpp"

namespace meanfree::sph {

struct LiquidRow : ParticleRow {
  float pressure;
};

/// What outputs are made from. The engine is there once the run has started.
struct Source {
  const Problem& problem;
  std::function<Engine&()> engine;

  /// In pascals, for an excess of 1.
  double pressure_unit() const { return problem.settings.density * problem.sound_speed * problem.sound_speed; }

  /// "liquid" for all, and then the liquids' own names, each once.
  Words species_names() const;

  /// The own particles of some of those, with these ids or with any.
  std::vector<LiquidRow> rows(std::span<const std::size_t> species, const std::vector<Index>& wanted = {}) const;
};

std::unique_ptr<Access> make_access(const Source& source, std::function<void()> after_edit);

OutputKind totals_output(const Source& source);
OutputKind force_output(const Source& source);
OutputKind points_output(const Source& source);
OutputKind line_output(const Source& source);
OutputKind image_output(const Source& source);
OutputKind track_output(const Source& source);
OutputKind snapshot_output(const Source& source);

}  // namespace meanfree::sph
