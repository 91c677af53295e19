#pragma once

#include "meanfree/particles/cell_table.hpp"
#include "meanfree/particles/particles.hpp"

namespace meanfree {

/// What a kernel holds of a cell list.
template <class On, class Real, int Dimensions>
struct CellListView {
  using Vector = Vec<Real, Dimensions>;

  CellTable table;
  Real radius_squared;
  View<On, const Index> starts;
  View<On, const Index> order;
  View<On, const Vector> positions;  ///< In that order.

  /// Calls `visit(j)` for each particle or ghost that lay within the radius of a position when the list was built.
  template <class Visit>
  MEANFREE_INLINE void for_each_near(const Vector& position, const Visit& visit) const {
    for_each_candidate(position, [&](Index j, bool is_near) {
      if (is_near) visit(j);
    });
  }

  /// Calls `visit(j, is_near)` for those and some more, for callers that can do without a branch.
  template <class Visit>
  MEANFREE_INLINE void for_each_candidate(const Vector& position, const Visit& visit) const {
    table.for_each_row_near(position, [&](Range keys) {
      const Index end = starts[keys.end];
      for (Index k = starts[keys.begin]; k < end; ++k) {
        const Vector apart = positions[k] - position;
        visit(order[k], dot(apart, apart) < radius_squared);
      }
    });
  }
};

/// A rank's particles and ghosts, sorted into cells for a search within a radius.
template <class Real, int Dimensions>
class CellList {
 public:
  using Vector = Vec<Real, Dimensions>;

  CellList(Particles<Real, Dimensions>& particles, double radius)
      : particles_(particles),
        radius_(radius),
        table_(particles.domain(), radius, 0),
        keys_(particles.domain().device(), "cells of the particles", 0),
        order_(particles.domain().device(), "particles by cell", 0),
        starts_(particles.domain().device(), "starts of the cells", 0),
        positions_(particles.domain().device(), "positions by cell", 0) {}

  /// From the particles as they now stand.
  template <class On>
  void build(On& on) {
    const Index count = particles_.owned() + particles_.ghosts();
    find_order(on, count);
    reserve(positions_, count);
    reserve(starts_, table_.size() + 1);
    starts_.fill({0, table_.size() + 1}, 0);
    const auto from = particles_.position.view(on);
    const View<On, Vector> to(positions_);
    const View<On, const Index> order(order_);
    const View<On, const std::uint32_t> keys(keys_);
    const View<On, Index> counts(starts_);
    for_each(on, "fill cells", Range{0, count}, [=] MEANFREE_LAMBDA(Index k) {
      to[k] = from.get(order[k]);
      if (k > 0 && keys[k - 1] == keys[k]) return;
      Index end = k + 1;
      while (end < count && keys[end] == keys[k]) ++end;
      counts[keys[k]] = end - k;
    });
    exclusive_scan(starts_, table_.size() + 1);
    version_ = particles_.version();
  }

  /// Stores the owned particles cell by cell, which makes all work on neighbours faster. Build the list after it.
  template <class On>
  void sort_particles(On& on) {
    find_order(on, particles_.owned());
    particles_.reorder(order_, particles_.owned());
  }

  /// The owned particles, cell by cell.
  Selection in_cell_order() const {
    require_built();
    return select_below(order_, particles_.owned() + particles_.ghosts(), particles_.owned());
  }

  /// It needs ghosts as far as the radius, even where there can be none, so that a search is right on any ranks.
  template <class On>
  CellListView<On, Real, Dimensions> view(On& /*on*/) const {
    require_built();
    particles_.require_ghosts("a search in a cell list", radius_);
    return {table_, static_cast<Real>(radius_ * radius_), starts_, order_, positions_};
  }

  /// It is public only because nvcc takes no lambda from a private function.
  template <class On>
  void find_order(On& on, Index count) {
    table_ = CellTable(particles_.domain(), radius_, count);
    reserve(keys_, count);
    number_from_zero(order_, count);
    const CellTable table = table_;
    const auto positions = particles_.position.view(on);
    const View<On, std::uint32_t> keys(keys_);
    for_each(on, "find cells", Range{0, count},
             [=] MEANFREE_LAMBDA(Index i) { keys[i] = table.key(positions.get(i)); });
    sort_by_key(keys_, order_, count, table.key_bits());
  }

 private:
  void require_built() const {
    if (version_ != particles_.version())
      throw KernelError("particles '" + particles_.name() + "' have changed; build their cell list first");
  }

  Particles<Real, Dimensions>& particles_;
  double radius_;
  CellTable table_;
  Buffer<std::uint32_t> keys_;
  Buffer<Index> order_;
  Buffer<Index> starts_;
  Buffer<Vector> positions_;
  Index version_ = -1;
};

}  // namespace meanfree
