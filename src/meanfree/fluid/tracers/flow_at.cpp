#include "meanfree/fluid/tracers/flow_at.hpp"

#include <bit>

#include "meanfree/device/cpu/algorithms.hpp"
#include "meanfree/fluid/tracers/corners.hpp"

namespace meanfree::fluid {
namespace {

constexpr Index cells_at_once = 1 << 16;

/// Points in one such tile of cells share a box, if that is less to read.
constexpr Cell tile{32, 8, 8};

/// To find a row costs about as much as 16 of its cells.
Index cost_of(const CellBox& box) { return volume(box) + 16 * box[1].size() * box[2].size(); }

/// Some points, and the boxes to read for them.
struct Batch {
  struct Entry {
    Index point;
    Index box;
  };

  void add(const CellBox& box) {
    boxes.push_back(box);
    starts.push_back(starts.back() + volume(box));
  }

  std::vector<Entry> entries;
  std::vector<CellBox> boxes;
  std::vector<Index> starts = {0};  ///< Of each box's cells among all.
};

}  // namespace

std::vector<Point> flow_at(const Settings& settings, const MaterialMap& map, const GridField& velocity,
                           std::span<const Point> points, double time) {
  const Grid& grid = map.grid();
  const Index count = std::ssize(points);
  const CellBox tiles = box_up_to(Cell::from([&](int a) { return grid.cells[a] / tile[a] + 1; }));
  std::vector<Cell> corners(count);
  std::vector<std::uint64_t> keys(count);
  std::vector<Index> order(count);
  cpu::parallel_ranges(count, 4096, [&](Range some) {
    for (Index i = some.begin; i < some.end; ++i) {
      corners[i] = corner_of(Corners(grid, points[i]).box());
      keys[i] = place_in(tiles, Cell::from([&](int a) { return (corners[i][a] + 1) / tile[a]; }));
      order[i] = i;
    }
  });
  cpu::sort_by_key(keys.data(), order.data(), count, static_cast<int>(std::bit_width<std::uint64_t>(volume(tiles))));

  std::vector<Point> flows(count);
  const CellBox single = box_up_to({2, 2, grid.dimensions - 1});
  for (Index first = 0; first < count;) {
    Batch batch;
    for (Index end = first; first < count && batch.starts.back() < cells_at_once; first = end) {
      CellBox shared = moved(single, corners[order[first]]);
      for (; end < count && keys[end] == keys[first]; ++end)
        shared = joined(shared, moved(single, corners[order[end]]));
      const bool shares = cost_of(shared) <= (end - first) * cost_of(single);
      for (Index k = first; k < end; ++k) {
        if (!shares || k == first) batch.add(shares ? shared : moved(single, corners[order[k]]));
        batch.entries.push_back({order[k], std::ssize(batch.boxes) - 1});
      }
    }
    const std::vector<double> values = velocity.read_boxes(batch.boxes);
    cpu::parallel_ranges(std::ssize(batch.entries), 512, [&](Range some) {
      for (const auto [point, box] : std::span(batch.entries).subspan(some.begin, some.size())) {
        Corners around(grid, points[point]);
        around.load(batch.boxes[box], &values[batch.starts[box] * grid.dimensions]);
        // A flow that has diverged is for the solver to report, which can say why.
        if (const Point flow = around.interpolate(settings, map, points[point], time); norm(flow) < 1e30)
          flows[point] = flow;
      }
    });
  }
  return flows;
}

}  // namespace meanfree::fluid
