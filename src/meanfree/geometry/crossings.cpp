#include "meanfree/geometry/crossings.hpp"

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree {
namespace {

__extension__ using Wide = __int128;

constexpr Index unit = Index{1} << 30;

/// Cell centres move by a millionth of a cell, in a direction that no plane through rounded vertices is likely to
/// contain, so that all links of a cell agree on which side of a surface it is.
constexpr Cell nudge{577, 1013, 1723};

Cell to_fixed(const Point& position, const Grid& grid) {
  constexpr double farthest = 1 << 29;
  const Point index = grid.index_of(position);
  Cell fixed;
  for (int a = 0; a < 3; ++a) {
    fixed[a] = std::llround(std::clamp(index[a], -farthest, farthest) * (1 << 18)) * (1 << 12) - nudge[a];
  }
  return fixed;
}

/// A triangle seen along the lines. Its corners are (u, v, s): line (u, v) passes through the cell centres
/// with s along the first axis of the offset.
class Shadow {
 public:
  explicit Shadow(const std::array<Cell, 3>& corners)
      : corners_(corners), area_(side(2, corners[2][0], corners[2][1])) {
    if (area_ < 0) std::swap(corners_[0], corners_[1]);
  }

  bool is_edge_on() const { return area_ == 0; }
  bool faces_forward() const { return area_ > 0; }

  /// The whole values of coordinate `axis` that the corners enclose.
  Range lines(int axis) const {
    const auto [low, high] = std::minmax({corners_[0][axis], corners_[1][axis], corners_[2][axis]});
    return {divide_up(low, unit), divide_down(high, unit) + 1};
  }

  /// At least the values of u at which line (u, v) meets the triangle.
  Range lines_at(Index v) const {
    double low = Box::infinity;
    double high = -Box::infinity;
    for (int i = 0; i < 3; ++i) {
      const Point a = Point(corners_[i]) / static_cast<double>(unit);
      const Point b = Point(corners_[(i + 1) % 3]) / static_cast<double>(unit);
      const double share = (static_cast<double>(v) - a[1]) / (b[1] - a[1]);
      if (!(share >= -1e-6 && share <= 1 + 1e-6)) continue;
      low = std::min(low, a[0] + share * (b[0] - a[0]));
      high = std::max(high, a[0] + share * (b[0] - a[0]));
    }
    return low > high ? Range{} : Range{std::llround(low) - 1, std::llround(high) + 2};
  }

  /// s in cells, where line (u, v) meets the triangle.
  std::optional<double> depth(Index u, Index v) const {
    double sum = 0;
    double total = 0;
    for (int i = 0; i < 3; ++i) {
      const Wide weight = side(i, u * unit, v * unit);
      // Of the two triangles at an edge, just one has it running towards greater (u, v).
      const Cell edge = corners_[(i + 2) % 3] - corners_[(i + 1) % 3];
      if (weight < 0 || (weight == 0 && std::pair(edge[0], edge[1]) < std::pair(Index{0}, Index{0}))) return {};
      sum += static_cast<double>(weight) * static_cast<double>(corners_[i][2]);
      total += static_cast<double>(weight);
    }
    return sum / total / static_cast<double>(unit);
  }

 private:
  /// Twice the area between (u, v) and the side opposite corner i.
  Wide side(int i, Index u, Index v) const {
    const Cell& a = corners_[(i + 1) % 3];
    const Cell& b = corners_[(i + 2) % 3];
    return Wide{b[0] - a[0]} * (v - a[1]) - Wide{b[1] - a[1]} * (u - a[0]);
  }

  std::array<Cell, 3> corners_;
  Wide area_;
};

}  // namespace

Point position_tested(const Grid& grid, const Cell& cell) {
  return grid.position(Point(cell) + Point(nudge) / static_cast<double>(unit));
}

std::vector<Crossing> find_crossings(std::span<const Triangle> triangles, const Grid& grid, const Cell& offset) {
  const auto along = static_cast<int>(std::ranges::find(offset, 1) - offset.begin());
  const int u_axis = (along + 1) % 3;
  const int v_axis = (along + 2) % 3;
  Box held;
  grid.for_each_held_box([&](const CellBox& box) {
    held.include(Point(corner_of(box)));
    held.include(Point(corner_of(box) + sizes_of(box) - Cell::all(1)));
  });
  if (grid.rows() == 0) return {};
  const auto passing_grid = [&](int axis) {
    const auto [least, most] =
        std::minmax({-offset[axis] * Cell(held.lower)[along], -offset[axis] * Cell(held.upper)[along]});
    return Range{Cell(held.lower)[axis] + least, Cell(held.upper)[axis] + most + 1};
  };
  const auto trace = [&](const Triangle& triangle, std::vector<Crossing>& found) {
    std::array<Cell, 3> corners;
    for (int i = 0; i < 3; ++i) {
      const Cell p = to_fixed(triangle[i], grid);
      corners[i] = {p[u_axis] - offset[u_axis] * p[along], p[v_axis] - offset[v_axis] * p[along], p[along]};
    }
    const Shadow shadow(corners);
    const Range us = shadow.lines(0).clipped(passing_grid(u_axis));
    const Range vs = shadow.lines(1).clipped(passing_grid(v_axis));
    if (shadow.is_edge_on() || us.empty()) return;
    for (Index v = vs.begin; v < vs.end; ++v) {
      const Range near = us.size() > 4 ? shadow.lines_at(v).clipped(us) : us;
      for (Index u = near.begin; u < near.end; ++u) {
        const std::optional<double> depth = shadow.depth(u, v);
        if (!depth) continue;
        const Point normal = area_vector(triangle);
        Cell cell = static_cast<Index>(std::floor(*depth)) * offset;
        cell[u_axis] += u;
        cell[v_axis] += v;
        if (!grid.holds_row(cell) && !grid.holds_row(cell + offset)) continue;
        found.push_back({cell, static_cast<float>(*depth - std::floor(*depth)), shadow.faces_forward() ? -1 : 1,
                         Vec<float>(normal / norm(normal))});
      }
    }
  };
  return cpu::parallel_collect<Crossing>(std::ssize(triangles), 512, [&](Range range, std::vector<Crossing>& found) {
    for (Index t = range.begin; t < range.end; ++t) trace(triangles[t], found);
  });
}

}  // namespace meanfree
