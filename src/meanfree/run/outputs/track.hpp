#pragma once

#include "meanfree/run/output.hpp"

namespace meanfree {

struct ParticleRow {
  Index id;
  Point position;
  Point motion;  ///< The velocity, or what stands for it.
  double weight = 1;
};

/// A kind of particles that the `track` output can follow.
struct Trackable {
  std::string name;
  Range ids;
  bool is_default;  ///< Whether ids that come with no species are looked for in it.

  /// Collective. The own ones in any order: all, or those with these rising ids.
  std::function<std::vector<ParticleRow>(const std::vector<Index>& ids)> rows;
};

/// `table` is what adds particles to a case, and `motion` names the columns after the position.
OutputKind track_output(const std::vector<Trackable>& all, std::string_view table, int dimensions, const Words& motion);

/// The places among `known` of one name, or a list of them.
std::vector<std::size_t> pick_species(const Words& known, const Value& names, std::string_view table);

}  // namespace meanfree
