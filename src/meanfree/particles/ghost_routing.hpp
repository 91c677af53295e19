#pragma once

#include "meanfree/domain/domain.hpp"
#include "meanfree/domain/route.hpp"

namespace meanfree {

/// Finds where a rank's particles are needed as ghosts.
///
/// A *destination* is a rank and a periodic shift, with the box of positions here that it needs. Coarse bins over this
/// rank's share list the destinations that reach into them, so most particles look at none.
class GhostRouting {
 public:
  struct Destination {
    Point lower;
    Point upper;
    Point shift;
  };

  struct Bins {
    static constexpr Index per_axis = 8;

    Point lower;
    Point scale;

    /// The outer bins have no end.
    MEANFREE_INLINE Cell of(const Point& position) const {
      Cell bin;
      for (int a = 0; a < 3; ++a) {
        const double index = (position[a] - lower[a]) * scale[a];
        bin[a] = index >= per_axis ? per_axis - 1 : index > 0 ? static_cast<Index>(index) : 0;
      }
      return bin;
    }

    MEANFREE_INLINE static CellBox all() { return box_up_to(Cell::all(Index{per_axis})); }
  };

  /// For the domain's present cuts. Throws an InputError for a width that is negative, or spans far too many periods.
  GhostRouting(const Domain& domain, double width);

  double width() const { return width_; }

  /// Collective. Connects the route for particles that lie in this rank's share, and sets the shift of each source.
  void connect(Column& positions, Index count, Route& route, Column& shifts);

  /// The tables, and room to work in. An *entry* is one destination of one particle.
  Bins bins;
  Buffer<Destination> destinations;
  Buffer<Index> bin_starts;
  Buffer<std::uint32_t> bin_lists;
  Buffer<Index> entry_starts;
  Buffer<std::uint32_t> entry_destinations;
  Buffer<Index> rank_starts;  ///< Each rank's first destination, and then its first entry.

 private:
  double width_;
  std::vector<Index> first_destinations_;
};

}  // namespace meanfree
