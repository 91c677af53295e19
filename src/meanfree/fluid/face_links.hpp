#pragma once

#include "meanfree/fluid/face_values.hpp"
#include "meanfree/fluid/wall_links.hpp"

namespace meanfree::fluid {

/// The links through moving walls, inlets and outlets. Resting walls, slip and periodic faces need none, since the
/// layout's patterns do their work. Sliding bodies and openings share their formulas and outlets. Lists are by run, and
/// x counts within the run.
struct FaceLinks {
  /// Adds `count` values of a formula, from `first` on and times the density, to what a face bounced back.
  struct Push {
    Index run;
    std::int32_t x;
    std::int32_t count;
    std::int32_t q;
    std::int32_t formula;
    Index first;
  };

  /// After each step, works out the populations of the cell beyond the outlet.
  struct OutletCell {
    Index run;
    std::int32_t x;
    std::int32_t outlet;
    Index number;  ///< Among the cells of all outlets.
  };

  /// Brings in population `source_q` of the cell beyond the outlet cell with the number `source`.
  struct OutletLink {
    Index run;
    std::int32_t x;
    std::int32_t q;
    std::int32_t source_q;
    Index source;
  };

  /// Changes the state of a wall link before it returns: by the push at a point of a formula, or for an opening that
  /// holds a pressure, to population `source_q` beyond the outlet cell with the number `source`.
  struct Drive {
    static constexpr std::int32_t outlet = -1;

    Index run;
    Index link;
    std::int32_t formula;
    std::int32_t source_q;
    Index source;
  };

  /// What lasts from step to step: a number for each of `count` points of a formula that fluid passes, from `first` on.
  /// Or for outlet cell `first`, its mean and then its populations beyond, from q = 1 on.
  struct State {
    static constexpr std::int32_t outlet = std::numeric_limits<std::int32_t>::max();

    Index row;
    std::int32_t formula;
    std::int32_t count;
    Index first;
  };

  struct PushFormula : FaceFormula {
    bool crosses_face = false;  ///< Fluid passes through these links.
  };

  struct Outlet {
    int boundary;
    Range cells;
    Index total_cells;   ///< On all ranks together.
    double area;         ///< In faces of a cell.
    FaceFormula excess;  ///< The excess density to hold, at each cell.
  };

  FaceLinks(const Settings& settings, const Model& model, const MaterialMap& map, const Drainage& drainage,
            const Layout& layout, const WallLinks& walls);

  std::vector<PushFormula> push_formulas;
  RowLists<Push> pushes;
  std::vector<Outlet> outlets;
  RowLists<OutletCell> outlet_cells;
  RowLists<OutletLink> outlet_links;
  RowLists<Drive> drives;

  /// By row: the pushes by face, velocity and x, those of openings, and then the outlet cells by boundary and x.
  /// Checkpoints have this order.
  RowLists<State> states;
};

}  // namespace meanfree::fluid
