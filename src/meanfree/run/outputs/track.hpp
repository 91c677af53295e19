#pragma once

#include "meanfree/run/output.hpp"

namespace meanfree {

struct ParticleRow {
  Index id;
  Point position;
  Point motion;  ///< The velocity, or what stands for it.
  double weight = 1;

  /// The components of the two vectors, and then the id.
  double quantity(int n) const { return n < 3 ? position[n] : n < 6 ? motion[n - 3] : static_cast<double>(id); }
};

/// Collective. Calls `visit(rows)` with the rows of all ranks by rising id, some at a time. Only the first rank gets
/// any.
template <class Row, class Visit>
void for_each_in_id_order(const Ranks& ranks, std::vector<Row> own, const Visit& visit) {
  constexpr Index at_once = 1 << 16;
  constexpr Index none = std::numeric_limits<Index>::max();
  std::ranges::sort(own, {}, &Row::id);
  for (auto next = own.begin();;) {
    const Index first = ranks.min(next == own.end() ? none : next->id);
    if (first == none) return;
    const auto end = std::ranges::lower_bound(own, first + at_once, {}, &Row::id);
    std::vector<Row> rows = ranks.gather_to_first(std::vector<Row>(next, end));
    std::ranges::sort(rows, {}, &Row::id);
    visit(rows);
    next = end;
  }
}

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
