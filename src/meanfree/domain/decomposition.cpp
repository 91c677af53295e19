#include "meanfree/domain/decomposition.hpp"

#include <limits>
#include <utility>

namespace meanfree {
namespace {

using Slicing = Decomposition::Slicing;

/// A longer side is cut even if it balances worse by this share, since it makes the smaller halo.
constexpr double tolerance = 0.02;

/// Narrows a slicing down to the plane that gives the lower ranks their share of the work.
class Search {
 public:
  explicit Search(double share) : share_(share) {}

  /// `below` answers the slicing, the first of which spans the whole box. Returns whether there is more to ask.
  bool narrow(Slicing& slicing, std::span<const double> below) {
    if (total_ < 0) total_ = below.back();
    const Range whole = slicing.box[slicing.axis];
    if (total_ == 0) {
      plane = whole.begin + std::llround(share_ * static_cast<double>(whole.size()));
      return false;
    }
    const double wanted = share_ * total_;
    const Index above = std::lower_bound(below.begin() + 1, below.end() - 1, wanted) - below.begin();
    const Index nearer = wanted - below[above - 1] < below[above] - wanted ? above - 1 : above;
    plane = slicing.plane(nearer);
    error = std::abs(below[nearer] - wanted) / wanted;
    slicing.between = {slicing.plane(above - 1), slicing.plane(above)};
    return slicing.between.size() > 1;
  }

  Index plane = 0;
  double error = 0;

 private:
  double share_;
  double total_ = -1;
};

}  // namespace

Decomposition::Weigh Decomposition::weigh_boxes(const std::function<double(const CellBox&)>& work_in) {
  return [work_in](const Decomposition& /*so_far*/, std::span<const Slicing> slicings) {
    std::vector<double> below;
    for (const Slicing& slicing : slicings) {
      CellBox part = slicing.box;
      for (int number = 0; number < Slicing::planes; ++number) {
        part[slicing.axis].end = slicing.plane(number);
        below.push_back(is_empty(part) ? 0 : work_in(part));
      }
    }
    return below;
  };
}

Decomposition::Decomposition(const Cell& tiles, const Point& tile_size, int ranks, const Weigh& weigh)
    : cuts_(ranks, {0, std::numeric_limits<Index>::max()}), boxes_(ranks) {
  boxes_[0] = box_up_to(tiles);
  const auto axes = std::ranges::count_if(tile_size, [](double size) { return size > 0; });
  for (std::vector<Range> groups(ranks > 1 && axes > 0 ? 1 : 0, {0, ranks}); !groups.empty();) {
    std::vector<Slicing> slicings;
    std::vector<Search> searches;
    for (const Range& group : groups) {
      const CellBox& box = boxes_[group.begin];
      for (int a = 2; a >= 0; --a) {
        if (tile_size[a] == 0) continue;
        slicings.push_back({static_cast<int>(group.begin), box, a, box[a]});
        searches.emplace_back(static_cast<double>(divide_down(group.size(), 2)) / static_cast<double>(group.size()));
      }
    }
    for (bool goes_on = true; std::exchange(goes_on, false);) {
      const std::vector<double> below = weigh(*this, slicings);
      for (std::size_t i = 0; i < slicings.size(); ++i) {
        goes_on |= searches[i].narrow(slicings[i], std::span(below).subspan(i * Slicing::planes, Slicing::planes));
      }
    }

    std::vector<Range> halves;
    for (Index first = 0; const Range& group : groups) {
      const double least = std::ranges::min(std::span(searches).subspan(first, axes), {}, &Search::error).error;
      const auto length = [&](Index i) {
        const int a = slicings[i].axis;
        return searches[i].error > least + tolerance ? -1
                                                     : tile_size[a] * static_cast<double>(slicings[i].box[a].size());
      };
      Index best = first;
      for (Index i = first; i < first + axes; ++i) best = length(i) > length(best) ? i : best;
      first += axes;

      const Index middle = (group.begin + group.end) / 2;
      const int axis = slicings[best].axis;
      cuts_[middle] = {axis, searches[best].plane};
      boxes_[middle] = boxes_[group.begin];
      boxes_[group.begin][axis].end = boxes_[middle][axis].begin = searches[best].plane;
      for (const Range half : {Range{group.begin, middle}, Range{middle, group.end}}) {
        if (half.size() > 1) halves.push_back(half);
      }
    }
    groups = std::move(halves);
  }
}

Decomposition::Decomposition(const Cell& tiles, std::vector<Cut> cuts)
    : cuts_(std::move(cuts)), boxes_(cuts_.size(), box_up_to(tiles)) {
  for (int rank = 0; rank < ranks(); ++rank) {
    for (int first = 0, end = ranks(); end - first > 1;) {
      const int middle = (first + end) / 2;
      const auto [axis, plane] = cuts_[middle];
      Range& own = boxes_[rank][axis];
      (rank < middle ? own.end : own.begin) = plane;
      (rank < middle ? end : first) = middle;
    }
  }
}

Decomposition Decomposition::in_cells(const Cell& tile, const Cell& cells) const {
  const auto scaled = [&](Index plane, Index axis) {
    return std::min(std::min(plane, cells[axis]) * tile[axis], cells[axis]);
  };
  Decomposition finer = *this;
  for (auto& [axis, plane] : finer.cuts_) plane = scaled(plane, axis);
  for (CellBox& box : finer.boxes_) {
    for (int a = 0; a < 3; ++a) box[a] = {scaled(box[a].begin, a), scaled(box[a].end, a)};
  }
  return finer;
}

void for_each_image(const CellBox& box, const CellBox& region, const Cell& tiles, const std::array<bool, 3>& periodic,
                    const std::function<void(const CellBox& part, const Cell& periods)>& visit) {
  if (is_empty(box) || is_empty(region)) return;
  CellBox all_periods = box_of({});
  for (int a = 0; a < 3; ++a) {
    if (!periodic[a]) continue;
    all_periods[a] = {divide_down(region[a].begin - box[a].end, tiles[a]) + 1,
                      divide_up(region[a].end - box[a].begin, tiles[a])};
  }
  for_each_cell(all_periods, [&](const Cell& periods) {
    const CellBox part = clipped(box, moved(region, Cell::from([&](int a) { return -periods[a] * tiles[a]; })));
    if (!is_empty(part)) visit(part, periods);
  });
}

}  // namespace meanfree
