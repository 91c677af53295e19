#include "meanfree/grid/patches.hpp"

namespace meanfree {
namespace {

/// Along one axis: a patch that covers some cells of a tile.
struct Cover {
  Index tile;
  Index in_patch;
  Range cells;  ///< From the covered tile's corner.
};

/// From the lowest patch up, around periodic faces as often as it takes.
std::vector<Cover> covers_of(const Tiling& tiling, int axis, Index tile, Index below, Index patch_length) {
  const Index count = tiling.counts()[axis];
  const Index size = tiling.size[axis];
  const Range cells{tile * size, std::min((tile + 1) * size, tiling.cells[axis])};
  std::vector<Cover> covers;
  for (Index other = tile - patch_length; other <= tile + patch_length; ++other) {
    if (!tiling.periodic[axis] && (other < 0 || other >= count)) continue;
    const Index real = modulo(other, count);
    const Index first = divide_down(other, count) * tiling.cells[axis] + real * size - below;
    const Index unused = std::max<Index>((real + 1) * size - tiling.cells[axis], 0);
    const Range covered = cells.clipped({first, first + patch_length - unused});
    if (covered.empty()) continue;
    covers.push_back({real, covered.begin - first, {covered.begin - cells.begin, covered.end - cells.begin}});
  }
  return covers;
}

/// A rank's wish for a part of another's patch.
struct Request {
  Index rank;
  Cell tile;
  CellBox part;
};

}  // namespace

template <class Real>
Patches<Real>::Patches(Domain& domain, const Cell& tile, const Cell& below, const Cell& above, Index components)
    : Member(domain),
      tiling_(domain, tile),
      below_(below),
      sizes_(below + tile + above),
      components_(components),
      values_(Column::of<Real>(domain.device(), "patches")),
      in_use_on_device_(domain.device(), "patches in use", 0),
      overlaps_(domain.device(), "overlaps", 0),
      overlap_starts_(domain.device(), "starts of the overlaps", 0),
      route_(domain.device(), domain.ranks()) {
  lay_out();
}

template <class Real>
void Patches<Real>::lay_out() {
  Device& device = domain().device();
  const Ranks& ranks = domain().ranks();
  tiling_ = {domain(), tiling_.size};
  const CellBox patch = box_up_to(sizes_);
  std::array<std::vector<std::vector<Cover>>, 3> covers;
  for (int a = 0; a < 3; ++a) {
    for (Index tile = tiling_.own[a].begin; tile < tiling_.own[a].end; ++tile) {
      covers[a].push_back(covers_of(tiling_, a, tile, below_[a], sizes_[a]));
    }
  }

  std::vector<PatchOverlap> overlaps;
  std::vector<Index> starts = {0};
  std::vector<std::vector<Request>> requests(ranks.count());
  std::vector<std::vector<std::size_t>> waiting(ranks.count());
  for_each_cell(box_up_to(sizes_of(tiling_.own)), [&](const Cell& own) {
    const Cell counts = Cell::from([&](int a) { return std::ssize(covers[a][own[a]]); });
    for_each_cell(box_up_to(counts), [&](const Cell& choice) {
      PatchOverlap overlap{.slot = -1};
      Request request{ranks.rank()};
      for (int a = 0; a < 3; ++a) {
        const Cover& cover = covers[a][own[a]][choice[a]];
        overlap.corner[a] = static_cast<std::int16_t>(cover.cells.begin);
        overlap.sizes[a] = static_cast<std::int16_t>(cover.cells.size());
        request.tile[a] = cover.tile;
        request.part[a] = {cover.in_patch, cover.in_patch + cover.cells.size()};
      }
      const bool is_own = contains(tiling_.own, request.tile);
      const Vec<std::int32_t> stored(is_own ? sizes_ : sizes_of(request.part));
      overlap.strides = {stored[0], stored[0] * stored[1], stored[0] * stored[1] * stored[2]};
      if (is_own) {
        overlap.slot = tiling_.slot_of(request.tile);
        overlap.first = overlap.slot * patch_size() + place_in(patch, corner_of(request.part));
      } else {
        const int owner = domain().decomposition().owner(corner_of(tiling_.cells_of(request.tile)));
        requests[owner].push_back(request);
        waiting[owner].push_back(overlaps.size());
      }
      overlaps.push_back(overlap);
    });
    starts.push_back(std::ssize(overlaps));
  });
  Index end = tiling_.slots() * patch_size();
  for (const std::vector<std::size_t>& from_rank : waiting) {
    for (const std::size_t i : from_rank)
      overlaps[i].first = std::exchange(end, end + components_ * overlaps[i].strides[2]);
  }

  std::vector<Index> sources;
  std::vector<Index> counts(ranks.count());
  for (const Request& request : ranks.exchange(requests)) {
    for (Index component = 0; component < components_; ++component) {
      const Index first = tiling_.slot_of(request.tile) * patch_size() + component * volume(patch);
      for_each_cell(request.part, [&](const Cell& cell) { sources.push_back(first + place_in(patch, cell)); });
    }
    counts[request.rank] += components_ * volume(request.part);
  }
  route_.sources = {device, "parts of patches that leave", sources};
  route_.connect(counts);
  overlaps_ = {device, "overlaps", overlaps};
  overlap_starts_ = {device, "starts of the overlaps", starts};
  values() = {device, "patches", 0};
  values_.reserve(end);
  // Other ranks get their parts whether a patch is in use or not.
  if (ranks.count() > 1) values_.clear({0, end});
  in_use_.assign(tiling_.slots(), 0);
  in_use_on_device_ = {device, "patches in use", in_use_};
}

template <class Real>
void Patches<Real>::use(std::span<const Index> slots) {
  std::vector<std::int32_t> wanted(in_use_.size());
  for (const Index slot : slots) wanted[slot] = 1;
  if (wanted == in_use_) return;
  for (Index slot = 0; slot < tiling_.slots() && domain().ranks().count() > 1; ++slot) {
    if (in_use_[slot] > wanted[slot]) values_.clear({slot * patch_size(), (slot + 1) * patch_size()});
  }
  in_use_ = std::move(wanted);
  in_use_on_device_.write(0, in_use_);
}

template <class Real>
void Patches<Real>::sum_into(std::span<Field<Real>* const> fields, bool adds) {
  if (domain().ranks().count() > 1) {
    route_.forward(std::array{Route::Leg{&values_, &values_}}, tiling_.slots() * patch_size());
  }
  visit_back_end(domain().device(), [&](auto& on) {
    sum_patches(on, tiling_, values(), in_use_on_device_, overlaps_, overlap_starts_, fields, adds);
  });
}

template class Patches<float>;
template class Patches<double>;

}  // namespace meanfree
