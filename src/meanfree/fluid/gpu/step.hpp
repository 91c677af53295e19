// The kernels that write populations. A thread has one cell.
#pragma once

#include "meanfree/fluid/gpu/faces.hpp"
#include "meanfree/fluid/gpu/walls.hpp"

namespace meanfree::fluid::gpu {

/// A whole step in one launch. A thread applies its cell's links in the order in which the CPU does.
template <class On, class Stored, class L>
struct Step {
  using Real = typename Cells<On, Stored, L>::Real;
  using Int = Scalar<On, Index>;
  using Now = Tick<Int, Real>;
  using Links = std::array<Scalar<On, std::int32_t>, 2>;

  /// A few times as many as a large GPU runs at once.
  static constexpr Index tasks_ahead = 8192;

  Cells<On, Stored, L> cells;
  View<On, const segment::Record> tasks;
  View<On, const ListedCell> listed_cells;
  View<On, const ListedLinks> listed_links;
  Faces<On, Stored, L> faces;
  Walls<On, Stored, L> walls;

  MEANFREE_KERNEL void operator()(Int thread, const Now& now) const {
    comment<On>("Find the cell. Odd steps run backwards, and so start with what the last step left in the cache.");
    const Int group = cells.group_of(thread);
    const Int lane = cells.lane_of(thread);
    const auto in_order = [&](Int number) { return select((now.step & 1) != 0, (tasks.size() - 1) - number, number); };
    const auto task = tasks.get(named("task", in_order(group)));
    tasks.prefetch(in_order(group + tasks_ahead));
    when(cells.has_lane(task[segment::shape], lane), [&] {
      auto cell = cells.cell_in(task, lane, now.step);
      Links links = {-1, -1};
      if (listed_cells.size() > 0) {
        when(
            cells.has_lane(task[segment::shape], Int(segment::list_bit)),
            [&] {
              links = named("wall_cell face_cell", listed_links.get(cell.address));
              cell = listed_cell(cell.address, now);
            },
            cell.address, cell.ports, links);
      }
      named("wall_cell face_cell", links);
      const auto before = [&](Populations<L, Real>& f, const Relaxation<Real>& fluid) {
        if (faces.exist()) when(links[1] >= 0, [&] { faces.before(convert<Index>(links[1]), f, fluid, now); }, f);
        if (walls.exist()) when(links[0] >= 0, [&] { walls.before(convert<Index>(links[0]), f, now); }, f);
      };
      after(links, cells.update(cell, now, before), now, false);
    });
  }

  MEANFREE_INLINE auto listed_cell(Int number, const Now& now) const {
    const auto record = listed_cells.get(number);
    return cells.cell_at(record[0], record[1], now.step);
  }

  MEANFREE_INLINE void after(const Links& links, const Populations<L, Real>& f, const Now& now, bool starts) const {
    const auto as_stored = [&] {
      Populations<L, Real> stored;
      unroll<0, L::size>([&](auto q) { stored[q] = rounded_to<Stored>(f[q]); });
      return stored;
    };
    if (walls.exist()) when(links[0] >= 0, [&] { walls.after(convert<Index>(links[0]), as_stored(), starts); });
    if (faces.have_outlets()) {
      when(links[1] >= 0, [&] { faces.after(convert<Index>(links[1]), as_stored(), now, starts); });
    }
  }
};

/// Gives the links what the cells send along them, as at step 0.
template <class On, class Stored, class L>
struct StartLinks {
  using Int = Scalar<On, Index>;

  Step<On, Stored, L> step;

  template <class Now>
  MEANFREE_KERNEL void operator()(Int thread, const Now& now) const {
    step.after(named("wall_cell face_cell", step.listed_links.get(thread)),
               step.cells.leaving(step.listed_cell(thread, now)), now, true);
  }
};

/// Sets cells to the state of step 0.
template <class On, class Stored, class L>
struct Initialise {
  using Real = typename Cells<On, Stored, L>::Real;
  using Int = Scalar<On, Index>;

  Cells<On, Stored, L> cells;
  View<On, const piece::Record> pieces;
  View<On, const std::array<ComputedAs<Stored>, cumulant_count>> cumulants;

  MEANFREE_KERNEL void operator()(Int thread, const Tick<Int, Real>& now) const {
    cells.visit_piece(pieces, thread, now.step, [&](const auto& cell, Int place, Int /*stride*/) {
      comment<On>("Make the populations that have the given pressure, velocity and stress.");
      const auto given = named("cumulant", cumulants.get(place));
      const Populations<L, Real> f = named("f", populations_with<L>(now.next_density, [&](int i) { return given[i]; }));
      cells.store(cell, f);
    });
  }
};

template <class On, class Stored, class L>
struct WritePopulations {
  using Real = typename Cells<On, Stored, L>::Real;
  using Int = Scalar<On, Index>;

  Cells<On, Stored, L> cells;
  View<On, const piece::Record> pieces;
  View<On, const Stored> staged;

  MEANFREE_KERNEL void operator()(Int thread, const Tick<Int, Real>& now) const {
    cells.visit_piece(pieces, thread, now.step, [&](const auto& cell, Int place, Int stride) {
      Populations<L, Real> f;
      unroll<0, L::size>([&](auto q) { f[q] = staged.get(place + stride * Index{q}); });
      cells.store(cell, named("f", f));
    });
  }
};

}  // namespace meanfree::fluid::gpu
