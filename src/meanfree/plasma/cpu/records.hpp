// How the CPU couples a pack of particles, in any cells of a tile, to the grid with no gathers or scatters.
//
// Each point of the tile's patch has a *record*: a few packs that hold, for all components, the block of points that
// starts there, as far as its first `spread` axes go. A particle reads or updates whole records, weighted by its
// factors along the other axes. A transposition turns what comes of that for all lanes into a pack for each of the
// record's values, and those meet the factors along the first axes.
#pragma once

#include <vector>

#include "meanfree/base/pack.hpp"
#include "meanfree/plasma/physics/coupling.hpp"

namespace meanfree::plasma::cpu {

/// One value of a record.
struct Slot {
  int component = -1;  ///< For a lane that is left over.
  std::array<int, 3> point{};
};

/// Calls `visit(slot)` for those of a record.
template <class Quantity, class Visit>
constexpr void for_each_slot(int spread, const Visit& visit) {
  // Components with fewer layers go together, since a pack of only those skips the last.
  for (const bool has_fewer : {false, true}) {
    for (int c = 0; c < Quantity::components; ++c) {
      if (has_fewer != (points_of<Quantity>(c, Quantity::dimensions - 1) == Quantity::order)) continue;
      const auto count = [&](int axis) { return axis < spread ? points_of<Quantity>(c, axis) : 1; };
      for (int n = 0; n < count(0) * count(1) * count(2); ++n) {
        visit(Slot{c, {n % count(0), n / count(0) % count(1), n / count(0) / count(1)}});
      }
    }
  }
}

template <class Quantity>
constexpr int count_slots(int spread) {
  int count = 0;
  for_each_slot<Quantity>(spread, [&](const Slot&) { ++count; });
  return count;
}

template <class Quantity, class Real>
struct RecordForm {
  using Values = Pack<Real>;
  using AllFactors = Factors<Quantity::dimensions, Quantity::order, Values>;
  static constexpr int lanes = Values::lanes;

  /// Larger records save work for each particle, but cost more for each cell and fall out of the cache.
  static constexpr int spread = count_slots<Quantity>(Quantity::dimensions) <= 18 ? Quantity::dimensions
                                : count_slots<Quantity>(2) <= 16                  ? 2
                                                                                  : 1;
  static constexpr bool is_whole = spread == Quantity::dimensions;
  static constexpr int slot_count = count_slots<Quantity>(spread);
  static constexpr int packs = (slot_count + lanes - 1) / lanes;

  static constexpr std::array<Slot, packs * lanes> slots = [] {
    std::array<Slot, packs * lanes> all{};
    int next = 0;
    for_each_slot<Quantity>(spread, [&](const Slot& slot) { all[next++] = slot; });
    return all;
  }();

  static constexpr int slot_of(int component, const std::array<int, 3>& point) {
    int n = 0;
    while (slots[n].component != component || slots[n].point != point) ++n;
    return n;
  }

  /// How many records a particle's block spans along an axis.
  static constexpr int span(int axis) {
    return Range{spread, Quantity::dimensions}.contains(axis) ? Quantity::order + 1 : 1;
  }

  /// Whether a pack of the record j rows and k layers into a block holds anything of that block.
  static constexpr bool reaches(int pack, int j, int k, int term = 0) {
    bool any = false;
    for (int lane = 0; lane < lanes; ++lane) {
      const int c = slots[pack * lanes + lane].component;
      any = any ||
            (c >= 0 && Quantity::has_term(c, term) && j < points_of<Quantity>(c, 1) && k < points_of<Quantity>(c, 2));
    }
    return any;
  }

  /// A bit for each lane of a pack that takes this factor along an axis.
  static constexpr std::uint64_t lanes_with(int pack, int term, int axis, Factor factor) {
    std::uint64_t bits = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      const int c = slots[pack * lanes + lane].component;
      if (c >= 0 && Quantity::has_term(c, term) && Quantity::factor(c, term, axis) == factor) bits |= 1U << lane;
    }
    return bits;
  }

  /// One particle's weights along an axis for the lanes of a pack, at each point.
  template <int PackNumber, int Term, int Axis>
  MEANFREE_INLINE static std::array<Values, span(Axis)> weights(const AllFactors& factors, Index particle) {
    std::array<Values, span(Axis)> all{};
    if constexpr (span(Axis) > 1) {
      constexpr Factor usual = Term == 0 ? on_nodes : change;
      constexpr std::uint64_t between = lanes_with(PackNumber, Term, Axis, between_nodes);
      unroll<0, span(Axis)>([&](auto point) {
        const auto weight = [&](Factor factor) {
          return point < Quantity::points(factor) ? Values::all(factors.along[Axis][factor][point].lane(particle))
                                                  : Values(0);
        };
        if constexpr (between == 0 || lanes_with(PackNumber, Term, Axis, usual) == 0) {
          all[point] = weight(between == 0 ? usual : between_nodes);
        } else {
          all[point] = select(Values::Mask::from_bits(between), weight(between_nodes), weight(usual));
        }
      });
    }
    return all;
  }
};

/// The records of a patch, and an array for each of some values that is laid out as the patch.
template <class Quantity, class Real>
class RecordTable : public RecordForm<Quantity, Real> {
 public:
  using Form = RecordForm<Quantity, Real>;
  using Values = Pack<Real>;
  static constexpr Index record_size = Form::packs * Form::lanes;

  /// Where the blocks of a pack's particles start, among the numbers of the records.
  using Starts = std::array<typename Values::Integer, Form::lanes>;

  /// All is zero at first. An array has `margin` more numbers on each side, which stay so.
  RecordTable(const Cell& patch, Index arrays)
      : strides(1, patch[0], patch[0] * patch[1]),
        points(round_up(volume(box_up_to(patch)), Form::lanes)),
        margin(
            round_up(Quantity::order * (strides[0] + strides[1] + (Form::spread > 2 ? strides[2] : 0)), Form::lanes)),
        records_(points * Form::packs, Values(0)),
        arrays_(arrays * array_size() / Form::lanes, Values(0)) {}

  Index array_size() const { return points + 2 * margin; }
  Real* array(Index number) { return reinterpret_cast<Real*>(arrays_.data()) + number * array_size() + margin; }
  Real* records() { return reinterpret_cast<Real*>(records_.data()); }
  Index offset_of(const Slot& slot) const {
    return slot.point[0] + slot.point[1] * strides[1] + slot.point[2] * strides[2];
  }

  /// For `block_start`.
  Triple<Values> record_strides() const {
    const auto stride = [&](int axis) { return Values(static_cast<double>(strides[axis] * record_size)); };
    return {stride(0), stride(1), stride(2)};
  }

  Cell strides;
  Index points;
  Index margin;

 private:
  std::vector<Values> records_;
  std::vector<Values> arrays_;
};

}  // namespace meanfree::plasma::cpu
