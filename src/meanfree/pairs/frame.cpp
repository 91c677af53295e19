#include "meanfree/pairs/frame.hpp"

#include <fmt/format.h>

#include <bit>

#include "meanfree/base/error.hpp"

namespace meanfree::pairs {
namespace {

constexpr double steps_per_column = 32;
constexpr double most_columns = 1 << 18;

/// Differences of coordinates in fixed point are right up to 32 list radii. Those within a cluster stay below this.
constexpr double longest_cluster = 24;

}  // namespace

Frame::Frame(const Space& space, const Reach& given) : reach(given) {
  if (!(reach.cutoff > 0 && std::isfinite(reach.cutoff))) throw InputError("pairs need a finite cutoff above 0");
  const double radius = reach.listed();
  const double spacing = reach.spacing > 0 ? reach.spacing : reach.cutoff / 3;
  // A cluster is then about as long as it is wide.
  const double column = std::clamp(spacing * std::pow(cluster_size, 1.0 / reach.dimensions), radius / 4, 2 * radius);
  static_assert(most_columns_apart == 6, "whole columns may be a third narrower");
  Point width;
  Box inner;
  Box outer;
  for_each_cell(box_up_to(Cell::all(2)), [&](const Cell& corner) {
    const auto at = [&](double margin) {
      return reach.cartesian(
          Point::from([&](int a) { return space.lower[a] + (corner[a] == 0 ? -margin : space.size[a] + margin); }));
    };
    inner.include(at(0));
    outer.include(at(1.5 * radius));
  });
  for (int a = 0; a < 3; ++a) {
    const double length = inner.size()[a];
    if (outer.size()[a] > most_columns * column) {
      throw InputError(fmt::format("a box of {:g} is too large for a cutoff of {:g}; the limit is {:.3g}", length,
                                   reach.cutoff, most_columns * column));
    }
    // The box holds whole columns, since a sliver would have long and thin clusters.
    width[a] = a == 0 ? column / steps_per_column : length > column ? length / std::round(length / column) : column;
    lower[a] = inner.lower[a] - width[a] * std::ceil((inner.lower[a] - outer.lower[a]) / width[a]);
    counts[a] = static_cast<Index>((outer.upper[a] - lower[a]) / width[a]) + 1;
  }
  if (reach.dimensions == 2) {
    lower[2] = -width[2] / 2;
    counts[2] = 1;
  }
  x_bits = std::max<int>(std::bit_width(static_cast<std::uint64_t>(counts[0])), coarse_bits);
  y_bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(counts[1] - 1)));
  stretch_bits = std::min(std::ilogb(longest_cluster * radius / width[0]), x_bits);
  unit = std::ldexp(1.0, std::ilogb(radius) + 1 - 26);
  per_width = Point::from([&](int a) { return 1 / width[a]; });
  for_each_cell(box_up_to({1, most_columns_apart + 1, most_columns_apart + 1}), [&](const Cell& apart) {
    const auto gap = [&](int a) { return static_cast<double>(std::max<Index>(apart[a] - 1, 0)) * width[a]; };
    const double left = radius * radius - gap(1) * gap(1) - gap(2) * gap(2);
    if (left < 0) return;
    layers = static_cast<std::int16_t>(apart[2]);
    rows[apart[2]] = static_cast<std::int16_t>(apart[1]);
    steps[apart[2]][apart[1]] = static_cast<std::int16_t>(std::sqrt(left) / width[0] + 1);
  });
}

}  // namespace meanfree::pairs
