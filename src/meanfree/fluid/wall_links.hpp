#pragma once

#include "meanfree/fluid/layout.hpp"
#include "meanfree/fluid/model.hpp"
#include "meanfree/fluid/physics/link_rules.hpp"

namespace meanfree::fluid {

/// Where a body stops a link.
struct WallHit {
  float fraction;
  int material;
};

/// Whether a body stops the link from a fluid cell along velocity q, before or after it passes a face.
std::optional<WallHit> find_wall(const MaterialMap& map, const Streaming& streaming, const Cell& cell, int q);

/// The links that end on bodies.
///
/// A link keeps what left along it in a state of its own, and puts what returns into its port just before the
/// cell reads it. So nothing relies on the cell behind the wall, which behind a thin sheet is live fluid.
struct WallLinks {
  struct Link {
    std::int32_t x;  ///< Within the run.
    std::int16_t q;
    std::int16_t behind_q;  ///< Whose port holds what arrives from behind. Another wall's would hold rubbish.
    Interpolation weights;
  };

  /// The links to one body from the cells of one run and compartment.
  struct Patch {
    Index run;
    int material;
    int compartment;
    Range links;
  };

  WallLinks(const Settings& settings, const Model& model, const MaterialMap& map, const Drainage& drainage,
            const Layout& layout);

  std::vector<Link> links;
  RowLists<Patch> patches;  ///< By run.
};

}  // namespace meanfree::fluid
