#include <utility>

#include "meanfree/sph/lattice.hpp"

namespace meanfree::sph {
namespace {

/// How far a point can rise within the domain.
double headroom(const Space& space, const Point& point, const Point& up) {
  double room = Box::infinity;
  for (int a = 0; a < space.dimensions; ++a) {
    if (up[a] != 0) room = std::min(room, (space.lower[a] + (up[a] > 0 ? space.size[a] : 0) - point[a]) / up[a]);
  }
  return room;
}

/// Raises the depths of the points that are now in a shape, to where they leave it. Returns whether there were any.
bool rise_through(const Settings& settings, const Shape& shape, std::span<const LiquidSite> sites, const Point& up,
                  std::vector<double>& depths) {
  const double hair = 1e-3 * settings.spacing;
  std::vector<Point> points;
  for (std::size_t i = 0; i < sites.size(); ++i) points.push_back(sites[i].position + (depths[i] + hair) * up);
  const std::vector<bool> starts_inside = shape.contains(points);
  struct Search {
    std::size_t site;
    double outside;  ///< The least depth that is known to be too much.
    double stride;
  };
  std::vector<Search> searches;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const double room = headroom(settings.space, sites[i].position, up);
    if (starts_inside[i] && depths[i] + 2 * hair < room) searches.push_back({i, room, settings.spacing});
  }
  const bool has_any = !searches.empty();
  // Strides double, and then halve the gap that is left.
  const auto tried = [&](const Search& search) {
    return std::min(depths[search.site] + search.stride, (depths[search.site] + search.outside) / 2);
  };
  while (!searches.empty()) {
    points.clear();
    for (const Search& search : searches) points.push_back(sites[search.site].position + tried(search) * up);
    const std::vector<bool> inside = shape.contains(points);
    for (std::size_t i = 0; Search & search : searches) {
      (inside[i++] ? depths[search.site] : search.outside) = tried(search);
      search.stride *= 2;
    }
    std::erase_if(searches, [&](const Search& search) { return search.outside - depths[search.site] < hair; });
  }
  return has_any;
}

}  // namespace

std::vector<double> depths_of(const Settings& settings, std::span<const LiquidSite> sites, const Point& up) {
  std::vector<double> depths(sites.size());
  bool goes_on = true;
  for (std::size_t round = 0; round < settings.liquids.size() && std::exchange(goes_on, false); ++round) {
    for (const Liquid& liquid : settings.liquids)
      goes_on |= rise_through(settings, *liquid.region.shape, sites, up, depths);
  }
  return depths;
}

}  // namespace meanfree::sph
