#pragma once

#include "meanfree/pairs/cloud.hpp"

namespace meanfree::pairs {

/// A cluster's part of a list.
struct Span {
  Index first;
  std::int32_t listed;
  std::int32_t near;
};

/// For each active cluster of one cloud, the clusters of another that are near it, in rising order.
///
/// A sum goes through them in that order, and those past the cutoff add exactly nothing. So its bits do not depend on
/// when the list was pruned.
template <class Real>
class List {
 public:
  /// The clouds must have one frame, and outlive this.
  ///
  /// The list of a cloud with itself is *halved* on a CPU. Each thread then takes one *band* of the clusters. Two
  /// active clusters of a band are only listed by the first, which sums for both, and none lists itself. All other
  /// pairs are listed from both sides, so no thread or rank ever writes to another's particles.
  List(const Cloud<Real>& centres, const Cloud<Real>& others);

  /// For after either cloud was sorted. The other's points may have moved by half the skin since it was.
  void build();

  /// For after the points of the clouds have moved by this much at most.
  void follow(double move);

  const Cloud<Real>& centres;
  const Cloud<Real>& others;
  const bool is_halved;
  Buffer<Range> bands;  ///< What a CPU's thread takes at a time.
  Buffer<Span> spans;
  Buffer<std::int32_t> entries;
  Buffer<std::int32_t> near;  ///< Those of the entries that were near at the last pruning.

  /// How far after and before its cluster an entry lies at most.
  Index ahead = 0;
  Index behind = 0;
  Buffer<Index> tallies;  ///< The entries that the last build needed, which may be more than there are, and those two.

 private:
  void cut_bands();
  void prune();

  double moved_ = 0;
};

template <class On, class Real>
void find_entries(On& on, List<Real>& list, double radius);

template <class On, class Real>
void find_near(On& on, List<Real>& list, double radius);

}  // namespace meanfree::pairs
