// A pass over the particles of some tiles, which each device makes in its own way.
#pragma once

#include "meanfree/base/formula.hpp"
#include "meanfree/particles/tiled/store.hpp"
#include "meanfree/plasma/layout.hpp"
#include "meanfree/plasma/physics/pushers.hpp"

namespace meanfree::plasma {

enum class Task : std::uint8_t {
  advance,  ///< Pushes and moves the particles, deposits their current, and counts those that leave their tile.
  kick,     ///< Only pushes them, through a share of a step.
  charge,   ///< Deposits their charge.
  number,   ///< The same with a charge of 1 each.
};

constexpr const char* label_of(Task task) {
  return task == Task::advance ? "advance particles" : task == Task::kick ? "kick particles" : "deposit charge";
}

/// A species, in units of the positron.
template <class Real>
struct Kind {
  Real charge;  ///< 0 for test particles.
  Real charge_to_mass;
};

struct Visit {
  Index slot;
  Index first_result = -1;  ///< For one kind, unless the results are laid out as the pool.

  /// From a particle's place in the pool to that of its result.
  MEANFREE_INLINE Index result_shift(const tiled::Segment& segment) const {
    return first_result < 0 ? 0 : first_result - segment.first;
  }
};

/// A patch has the points of a tile's particles, and of those that have moved a cell out of it.
inline Cell patch_below(int dimensions, int order) {
  return Cell::from([&](int a) { return a < dimensions ? order / 2 + 1 : 0; });
}

inline Cell patch_above(int dimensions, int order) {
  return Cell::from([&](int a) { return a < dimensions ? (order + 1) / 2 + 1 : 0; });
}

inline Cell patch_sizes(const Cell& tile, int dimensions, int order) {
  return patch_below(dimensions, order) + tile + patch_above(dimensions, order);
}

template <class Real>
struct SweepRules {
  Layout layout;
  Tiling tiling;
  CellBox held;  ///< The stored cells of the fields.
  Cell patch;    ///< Its sizes.
  Task task;
  Range kinds;
  Index all_kinds;
  Pusher pusher;
  Real share;  ///< Of a step.
  Triple<Real> courant;
  Real dither;
  double time;
  std::array<Real, field_components> uniform;  ///< Those external fields that do not vary in space.

  MEANFREE_INLINE bool pushes() const { return task == Task::advance || task == Task::kick; }
};

template <class Real>
struct Sweep {
  SweepRules<Real> rules;
  Index tiles;
  const Buffer<Visit>& visits;
  const Buffer<Kind<Real>>& kinds;
  tiled::Store<Real>& store;
  const Buffer<tiled::Segment>& segments;     ///< The store's, or for charge any parts of those.
  std::array<const Buffer<Real>*, 9> fields;  ///< E, B half a step earlier, and B half a step later.
  std::array<Buffer<Real>*, 3> results;       ///< The momenta after a push: the pool's own, but for outputs.
  Buffer<Real>& patches;
};

/// A component of the external fields that varies in space, and so is worked out for each particle.
struct VaryingField {
  int component;
  Formula formula;
  double unit;  ///< Of the stored fields, in SI units.
};

using VaryingFields = std::vector<VaryingField>;

template <class Real>
class Sweeper {
 public:
  virtual ~Sweeper() = default;
  virtual void run(const Sweep<Real>& sweep) = 0;

  /// Whether `advance` puts the leavers at the ends of their segments.
  virtual bool parts_leavers() const = 0;
};

namespace cpu {
template <int Dimensions, class Real>
std::unique_ptr<Sweeper<Real>> make_sweeper(int order, const VaryingFields& varying);
}

namespace gpu {
template <class Real>
std::unique_ptr<Sweeper<Real>> make_sweeper(Device& device, const VaryingFields& varying);

/// What a block takes for a tile of these sizes.
Index shared_bytes(const Cell& patch, Index real_bytes);
}  // namespace gpu

}  // namespace meanfree::plasma
