#pragma once

#include "meanfree/base/half.hpp"
#include "meanfree/device/binned_sums.hpp"
#include "meanfree/fluid/gpu/records.hpp"
#include "meanfree/fluid/physics/methods.hpp"
#include "meanfree/fluid/physics/observables.hpp"
#include "meanfree/fluid/physics/outlet_rule.hpp"

namespace meanfree::fluid {

struct Problem;

namespace gpu {

class Segments;
struct Tables;

/// What is fixed for a run. OpenCL's source has these as literals.
struct Constants {
  int velocities;
  Collision collision;
  Terms terms;
  Cell cells;
  int lane_bits;
  Index last_lane;

  /// Where the accelerations along each axis start, by address, or -1 if all cells have the same.
  std::array<Index, 3> force_starts;
  double gain_scale;  ///< See `MassBalance`.
};

/// All that the device holds of a fluid.
template <class Stored>
struct State {
  using Real = ComputedAs<Stored>;

  State(Device& device, const Problem& problem, const Tables& tables, double gain_scale);

  Constants constants;
  Relaxation<Real> fluid;

  Buffer<Stored> populations;
  Buffer<segment::Record> segments;
  Buffer<PortPair> ports;
  Buffer<Place> places;
  Buffer<Real> accelerations;
  Buffer<segment::Record> tasks;
  Buffer<ListedCell> listed_cells;
  Buffer<ListedLinks> listed_links;

  Buffer<wall_cell::Record> wall_cells;
  Buffer<std::array<float, 2>> wall_weights;
  Buffer<std::array<Real, 2>> wall_states;
  Buffer<Real> exchanged;  ///< What left along each link plus what returned, in the last step whose loads were wanted.
  Buffer<std::uint64_t> gains;  ///< The mass that each wall cell has got in this round.
  Buffer<Real> refills;
  Buffer<contact::Record> contacts;
  Buffer<std::int32_t> closed_cells;

  Buffer<face_cell::Record> face_cells;
  Buffer<Real> pushes;   ///< For each link, and if any varies, for each step of a pass. So are `excesses`.
  Buffer<Real> earlier;  ///< What left along each push's link a step ago.
  Buffer<Index> outlet_links;
  Buffer<outlet_cell::Record> outlet_cells;
  Buffer<Real> excesses;
  Buffer<typename OutletRule<Real>::Numbers> outlet_rules;
  Buffer<Real> cell_means;
  Buffer<drive::Record> drives;
  Buffer<Stored> beyond;  ///< For each outlet cell, the populations that even and that odd steps leave.

  BinnedSums<Real, 6> survey;
  BinnedSums<Real, 6> loads;
  BinnedSums<std::uint64_t, 1> gain_sums;
  BinnedSums<std::uint64_t, 1> hash;

  /// These carry a part of the grid at a time.
  Buffer<piece::Record> pieces;
  Buffer<std::array<Real, cumulant_count>> cumulants;
  Buffer<Observed<Real>> observed;
  Buffer<Stored> staged;
};

}  // namespace gpu
}  // namespace meanfree::fluid
