#include "meanfree/fluid/fields.hpp"

#include <utility>

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::fluid {
namespace {

/// The states in a box.
struct StateBlock {
  CellBox box;
  CellState* states;

  CellState& operator[](const Cell& cell) const { return states[place_in(box, cell)]; }
};

/// The states in boxes, each grown by a margin that may reach past the faces. They are NaN where there is no fluid.
class StateBlocks {
 public:
  StateBlocks(const Grid& grid, const FlowSource& source, std::span<const CellBox> boxes, Index margin) {
    Index count = 0;
    for (CellBox box : boxes) {
      for (int a = 0; a < grid.dimensions; ++a) box[a] = {box[a].begin - margin, box[a].end + margin};
      blocks_.push_back({box, nullptr});
      count += volume(box);
    }
    states_.assign(count, {std::nan(""), Point::all(std::nan(""))});

    std::vector<RowRequest> requests;
    for (CellState* next = states_.data(); StateBlock & block : blocks_) {
      block.states = std::exchange(next, next + volume(block.box));
      for_each_row(block.box, [&](Cell cell) {
        while (cell[0] < block.box[0].end) {
          const std::optional<Cell> real = grid.wrapped(cell);
          const Index length = real ? std::min(block.box[0].end - cell[0], grid.cells[0] - (*real)[0]) : 1;
          if (real) requests.push_back({grid.row_of(*real), {(*real)[0], (*real)[0] + length}, &block[cell]});
          cell[0] += length;
        }
      });
    }
    source.read(requests);
  }

  const StateBlock& operator[](std::size_t box) const { return blocks_[box]; }

 private:
  std::vector<StateBlock> blocks_;
  std::vector<CellState> states_;
};

/// The derivative of the velocity along an axis, to second order wherever walls leave room for it.
Point derivative(const MaterialMap& map, const StateBlock& block, const Cell& cell, int axis) {
  const auto leads_on = [&](const Cell& from, const Cell& way) {
    if (std::isnan(block[from + way].excess)) return false;
    const std::optional<Cell> real = map.grid().wrapped(from);
    return real && map.cut(*real, way) == nullptr;
  };
  const Cell up = Cell::along(axis);
  const bool up_is_open = leads_on(cell, up);
  const bool down_is_open = leads_on(cell, -up);
  if (up_is_open && down_is_open) return 0.5 * (block[cell + up].velocity - block[cell - up].velocity);
  if (!up_is_open && !down_is_open) return {};
  const Cell way = up_is_open ? up : -up;
  const Point near = block[cell + way].velocity - block[cell].velocity;
  const Point far = leads_on(cell + way, way) ? block[cell + way + way].velocity - block[cell + way].velocity : near;
  return static_cast<double>(way[axis]) * (1.5 * near - 0.5 * far);
}

/// A field whose value in a fluid cell is the components `axes` of `value(block, cell)`, or its first for a scalar.
/// The block reaches `margin` cells further.
template <class ValueAt>
GridField make_field(const Grid& grid, const FlowSource& source, std::string name, std::string unit, Range axes,
                     Index margin, const ValueAt& value) {
  const auto read = [&grid, source, axes, margin, value](std::span<const CellBox> boxes) {
    const StateBlocks blocks(grid, source, boxes, margin);
    const Index components = std::max<Index>(axes.size(), 1);
    struct Row {
      std::size_t box;
      Cell first;
      Index place;
    };
    std::vector<Row> rows;
    Index count = 0;
    for (std::size_t box = 0; box < boxes.size(); ++box) {
      for_each_row(boxes[box], [&](const Cell& first) {
        rows.push_back({box, first, std::exchange(count, count + boxes[box][0].size())});
      });
    }
    std::vector<double> values(count * components);
    cpu::parallel_ranges(std::ssize(rows), boxes.empty() ? 1 : divide_up(8192, boxes[0][0].size()), [&](Range some) {
      for (auto [box, cell, place] : std::span(rows).subspan(some.begin, some.size())) {
        const StateBlock& block = blocks[box];
        for (auto to = values.begin() + place * components; cell[0] < boxes[box][0].end; ++cell[0]) {
          const Point all = std::isnan(block[cell].excess) ? block[cell].velocity : value(block, cell);
          for (Index c = 0; c < components; ++c) *to++ = all[axes.begin + c];
        }
      }
    });
    return values;
  };
  return {{std::move(name), std::move(unit), axes}, read, margin};
}

}  // namespace

GridFields grid_fields(const Problem& problem, const FlowSource& source) {
  const MaterialMap& map = problem.map;
  const Model& model = problem.model;
  const int dimensions = map.grid().dimensions;
  const auto velocity = [&model](const StateBlock& block, const Cell& cell) {
    return model.velocity_unit * block[cell].velocity;
  };
  const Settings& settings = problem.settings;
  const bool has_weight = settings.hydrostatic_gradient != Point{};
  const auto pressure = [&model, &settings, has_weight](const StateBlock& block, const Cell& cell) {
    const double resting =
        model.reference_pressure + (has_weight ? settings.hydrostatic_pressure(settings.grid.center(cell)) : 0);
    return Point::all(resting + model.pressure_unit * block[cell].excess);
  };
  const auto vorticity = [&map, &model, dimensions](const StateBlock& block, const Cell& cell) {
    Point curl;
    for (int a = 0; a < dimensions; ++a) curl += cross(Point::along(a), derivative(map, block, cell, a));
    return curl / model.clock.step;
  };
  return {map,
          {make_field(settings.grid, source, "velocity", "m/s", {0, dimensions}, 0, velocity),
           make_field(settings.grid, source, "pressure", "Pa", {}, 0, pressure),
           make_field(settings.grid, source, "vorticity", "1/s", {dimensions == 2 ? 2 : 0, 3}, 2, vorticity)},
          {},
          problem.settings.precision == Precision::float64,
          source.reach};
}

}  // namespace meanfree::fluid
