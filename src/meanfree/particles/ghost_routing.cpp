#include "meanfree/particles/ghost_routing.hpp"

#include <fmt/format.h>

#include "meanfree/particles/owners.hpp"

namespace meanfree {
namespace {

constexpr double most_images = 1e6;

/// The positions that belong to a box of cells.
Box extent_of(const Space& space, const CellBox& cells, bool has_open_ends) {
  Box box = Box::everywhere();
  for (int a = 0; a < space.dimensions; ++a) {
    const bool is_open = has_open_ends && !space.periodic[a];
    const auto plane = [&](Index i) { return space.lower[a] + static_cast<double>(i) * space.spacing(a); };
    if (!is_open || cells[a].begin > 0) box.lower[a] = plane(cells[a].begin);
    if (!is_open || cells[a].end < space.cells[a]) box.upper[a] = plane(cells[a].end);
  }
  return box;
}

/// At least the cells that a width spans.
Cell reach_of(const Space& space, double width, Index spare) {
  Cell reach;
  double images = 1;
  for (int a = 0; a < space.dimensions; ++a) {
    if (space.periodic[a]) images *= 2 * width / space.size[a] + 1;
    if (!(width >= 0 && images <= most_images)) {
      throw InputError(fmt::format(
          "ghosts cannot reach {:g} in a box of size {:g}; give 0 or more, and at most {:g} periodic images", width,
          space.size[a], most_images));
    }
    reach[a] =
        static_cast<Index>((space.periodic[a] ? width : std::min(width, space.size[a])) / space.spacing(a)) + spare + 2;
  }
  return reach;
}

}  // namespace

GhostRouting::GhostRouting(const Domain& domain, double width)
    : destinations(domain.device(), "destinations", 0),
      bin_starts(domain.device(), "starts of the bins", 0),
      bin_lists(domain.device(), "destinations by bin", 0),
      entry_starts(domain.device(), "starts of the entries", 0),
      entry_destinations(domain.device(), "destinations of the entries", 0),
      rank_starts(domain.device(), "starts of the ranks", domain.ranks().count() + 1),
      width_(width) {
  const Space& space = domain.space();
  // A particle may lie a hair outside its owner's share.
  const Point blur = Point::from([&](int a) {
    return a < space.dimensions ? static_cast<double>(OwningCell(domain).blur()) * space.spacing(a) : 0;
  });
  const Cell reach = reach_of(space, width, 2 * OwningCell(domain).blur());
  const Box own = extent_of(space, domain.own_cells(), false);
  for (int a = 0; a < space.dimensions; ++a) {
    bins.lower[a] = own.lower[a];
    bins.scale[a] = Bins::per_axis / own.size()[a];
  }

  std::vector<Destination> all;
  std::vector<std::vector<std::uint32_t>> by_bin(volume(Bins::all()));
  for (int rank = 0; rank < domain.ranks().count(); ++rank) {
    first_destinations_.push_back(std::ssize(all));
    const CellBox& cells = domain.decomposition().box(rank);
    const Box needed = extent_of(space, cells, true).grown(width);
    for_each_image(
        domain.own_cells(), grown(cells, reach), space.cells, space.periodic,
        [&](const CellBox& /*part*/, const Cell& periods) {
          if (rank == domain.ranks().rank() && periods == Cell{}) return;
          const Point shift = Point::from([&](int a) { return static_cast<double>(periods[a]) * space.size[a]; });
          all.push_back({needed.lower - blur - shift, needed.upper + blur - shift, shift});
          const Cell first = bins.of(all.back().lower);
          for_each_cell(moved(box_up_to(bins.of(all.back().upper) - first + Cell::all(1)), first),
                        [&](const Cell& bin) { by_bin[place_in(Bins::all(), bin)].push_back(all.size() - 1); });
        });
  }
  first_destinations_.push_back(std::ssize(all));

  std::vector<Index> starts = {0};
  std::vector<std::uint32_t> lists;
  for (const std::vector<std::uint32_t>& list : by_bin) {
    lists.insert(lists.end(), list.begin(), list.end());
    starts.push_back(std::ssize(lists));
  }
  destinations = {domain.device(), destinations.name(), all};
  bin_starts = {domain.device(), bin_starts.name(), starts};
  bin_lists = {domain.device(), bin_lists.name(), lists};
}

}  // namespace meanfree
