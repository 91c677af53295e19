#pragma once

#include "meanfree/pairs/cloud.hpp"

namespace meanfree::pairs {

/// A list's entries have a bit each, in words of this many, that tells whether they are near now.
inline constexpr Index entries_per_word = 16;

/// For each cluster of one cloud, the slots of another, which may be the same, that are near any of its members.
///
/// Each pair is listed from both sides. That takes more arithmetic than sharing a force, but no thread or rank writes
/// to another's particles, and a law need not be symmetric. A sum goes through the slots in order, and those past the
/// cutoff add exactly nothing. So its bits depend neither on the threads nor on when the list was pruned.
template <class Real>
class List {
 public:
  /// The clouds must have one frame, and outlive this.
  List(const Cloud<Real>& centres, const Cloud<Real>& others);

  /// For after either cloud was sorted. The other's points may have moved by half the skin since it was.
  void build();

  /// For after the points of the clouds have moved by this much at most.
  void follow(double move);

  const Cloud<Real>& centres;
  const Cloud<Real>& others;
  Buffer<Range> spans;  ///< By cluster. Each starts at a whole word.
  Buffer<std::int32_t> entries;
  Buffer<std::uint16_t> near;
  Buffer<Index> taken;  ///< Of the entries, by the last build. It may be more than there are.

 private:
  void prune();

  double moved_ = 0;
};

template <class On, class Real>
void find_entries(On& on, List<Real>& list, double radius);

template <class On, class Real>
void mark_near(On& on, List<Real>& list, double radius);

}  // namespace meanfree::pairs
