#pragma once

#include "meanfree/particles/particles.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree {

/// What a solver shows of one kind of particles to the outputs.
struct Species {
  struct State {
    const Particles<double>& particles;
    Property<Point> velocity;
  };

  std::string name;
  Range ids;
  std::function<State()> now;  ///< Collective. In SI units, and valid until the next step.

  /// Collective. The own ones of those.
  std::vector<ParticleRow> rows() const;
};

/// For one name, or a list of them.
std::vector<Species> choose_species(const std::vector<Species>& all, const Value& names);

/// Ids that come with no species are looked for in the first `defaults`.
OutputKind track_output(const std::vector<Species>& all, int dimensions, std::size_t defaults = ~std::size_t{0});

}  // namespace meanfree
