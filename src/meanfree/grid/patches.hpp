#pragma once

#include "meanfree/domain/tiling.hpp"
#include "meanfree/grid/field.hpp"

namespace meanfree {

/// The part of a patch that falls on a tile.
struct PatchOverlap {
  Index first;                          ///< Of its first component, among the values.
  Index slot;                           ///< Of the patch's tile, or -1 for one of another rank.
  std::array<std::int32_t, 3> strides;  ///< Between rows, layers and components.
  std::array<std::int16_t, 3> corner;   ///< In the tile that it falls on.
  std::array<std::int16_t, 3> sizes;
};

/// For each own tile, an array over its cells and a margin, into which its particles deposit. A cell's sum takes the
/// patches in an order that depends on the tiling alone, so neither threads nor ranks change a bit of it.
template <class Real>
class Patches final : public Domain::Member {
 public:
  /// A patch reaches `below` cells before its tile, and `above` past a whole one. It has up to 3 components.
  /// Collective, as is `sum_into`.
  Patches(Domain& domain, const Cell& tile, const Cell& below, const Cell& above, Index components);

  /// Of a patch, whose components follow each other. x runs fastest.
  const Cell& sizes() const { return sizes_; }
  Buffer<Real>& values() { return std::get<Buffer<Real>>(values_.numbers); }

  /// The caller will set the whole of these patches. All others count as zero.
  void use(std::span<const Index> slots);

  /// Sets the own cells of a field for each component to the sum of the patches, or adds that to them.
  void sum_into(std::span<Field<Real>* const> fields, bool adds);

 private:
  void follow_cuts(const Decomposition& /*before*/) override { lay_out(); }
  void lay_out();
  Index patch_size() const { return components_ * volume(box_up_to(sizes_)); }

  Tiling tiling_;
  Cell below_;
  Cell sizes_;
  Index components_;
  Column values_;  ///< The own patches, and then the parts that come from other ranks.
  std::vector<std::int32_t> in_use_;
  Buffer<std::int32_t> in_use_on_device_;
  Buffer<PatchOverlap> overlaps_;
  Buffer<Index> overlap_starts_;
  Route route_;
};

/// The kernel of `sum_into`.
template <class On, class Real>
void sum_patches(On& on, const Tiling& tiling, const Buffer<Real>& values, const Buffer<std::int32_t>& in_use,
                 const Buffer<PatchOverlap>& overlaps, const Buffer<Index>& starts,
                 std::span<Field<Real>* const> fields, bool adds);

}  // namespace meanfree
