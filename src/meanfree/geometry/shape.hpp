#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "meanfree/grid/grid.hpp"

namespace meanfree {

/// The ways from a cell to its 26 neighbours are numbered 0 to 26, with 13 for staying put.
constexpr int direction_count = 27;
constexpr Cell offset_of(int direction) { return {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1}; }
constexpr int direction_of(const Cell& offset) {
  return static_cast<int>(13 + offset[0] + 3 * offset[1] + 9 * offset[2]);
}
constexpr bool is_link(int direction, int dimensions) {
  return direction != 13 && (dimensions == 3 || offset_of(direction)[2] == 0);
}

/// Solid cells next to each other in a row.
struct Span {
  Index row = 0;
  Range x;
  int material = 0;
};

/// A surface crosses the link from a cell's centre to its neighbour's, at `fraction` of the way.
struct Cut {
  Index row = 0;
  std::int32_t x = 0;
  float fraction = 0;
  std::int32_t direction = 0;
  int material = 0;
};

/// What a grid sees of a shape. Spans are in order. Cuts are in any order, and a link may have several.
struct Footprint {
  std::vector<Span> solid;
  std::vector<Cut> cuts;
};

/// Appends the cells `x` of `row`, joining them to the last span if they go on from it.
inline void append_span(std::vector<Span>& spans, Index row, Range x, int material = 0) {
  if (x.empty()) return;
  const bool joins =
      !spans.empty() && spans.back().row == row && spans.back().x.end == x.begin && spans.back().material == material;
  if (joins) {
    spans.back().x.end = x.end;
  } else {
    spans.push_back({row, x, material});
  }
}

/// Where a straight way first meets a shape.
struct Hit {
  double fraction = 0;
  Point normal;  ///< Of any length, and to either side. It is zero where the shape has none.
};

/// A solid region of space, or a sheet.
class Shape {
 public:
  virtual ~Shape() = default;

  /// A box around the surface. It is infinite along axes on which the shape has no known end.
  virtual Box bounds() const = 0;

  /// In the rows that the grid holds. The second finds no cuts, and so is much faster.
  virtual Footprint footprint(const Grid& grid) const = 0;
  virtual std::vector<Span> solid(const Grid& grid) const = 0;

  /// For each point, whether it is inside.
  virtual std::vector<bool> contains(std::span<const Point> points) const = 0;

  /// For each pair, the hit of the way from the first to the second, if any.
  virtual std::vector<std::optional<Hit>> hits(std::span<const Point> from, std::span<const Point> to) const = 0;
};

}  // namespace meanfree
