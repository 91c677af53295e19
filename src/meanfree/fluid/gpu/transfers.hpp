#pragma once

#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/engine.hpp"
#include "meanfree/fluid/gpu/kernels.hpp"
#include "meanfree/fluid/gpu/tables.hpp"
#include "meanfree/fluid/initial_state.hpp"

namespace meanfree::fluid::gpu {

/// Moves cells between the host and the device, in pieces and a part of the grid at a time.
template <class Stored>
class Transfers {
  using Real = ComputedAs<Stored>;

 public:
  /// Runs a kernel on the pieces, with this many threads.
  using Launch = std::function<void(Index threads)>;

  Transfers(const Problem& problem, const Segments& segments, State<Stored>& state)
      : problem_(problem), segments_(segments), state_(state) {}

  void initialise(const Launch& launch) {
    const Grid& grid = problem_.settings.grid;
    const Index length = grid.cells[0];
    const bool differs = InitialState(problem_).differs_by_row();
    const Index at_once = state_.cumulants.size() / length;
    std::vector<std::array<Real, cumulant_count>> cumulants;
    for (Index first = 0; first < grid.rows(); first += at_once) {
      const Index rows = std::min(at_once, grid.rows() - first);
      if (differs || first == 0) {
        cumulants.resize(differs ? rows * length : length);
        cpu::parallel_ranges(differs ? rows : 1, divide_up(1 << 14, length), [&](Range some) {
          InitialState initial(problem_);
          for (Index row = some.begin; row < some.end; ++row) {
            const auto& values = initial.along(first + row);
            for (Index x = 0; x < length; ++x) {
              for (int i = 0; i < cumulant_count; ++i) cumulants[row * length + x][i] = static_cast<Real>(values[i][x]);
            }
          }
        });
        state_.cumulants.write(0, cumulants);
      }
      for (Index row = 0; row < rows; ++row) {
        segments_.for_each_stretch(first + row, {0, length}, [&](Index number, Index x, Range lanes, Range) {
          pieces_.push_back({number, lane_mask(lanes), (differs ? row * length : 0) + x});
        });
      }
      run(launch);
    }
  }

  void read(std::span<const RowRequest> requests, const Launch& launch) {
    // For each piece, the first place of its states on the host, and on the device.
    std::vector<std::pair<CellState*, Range>> targets;
    const auto fetch = [&] {
      if (targets.empty()) return;
      run(launch);
      observed_.resize(targets.back().second.end);
      state_.observed.read(0, observed_);
      cpu::parallel_ranges(std::ssize(targets), 1024, [&](Range some) {
        for (const auto& [states, places] : std::span(targets).subspan(some.begin, some.size())) {
          std::transform(observed_.begin() + places.begin, observed_.begin() + places.end, states, CellState::of<Real>);
        }
      });
      targets.clear();
    };
    for (const RowRequest& request : requests) {
      segments_.for_each_stretch(request.row, request.x, [&](Index number, Index x, Range lanes, Range) {
        if (!targets.empty() && targets.back().second.end + lanes.size() > state_.observed.size()) fetch();
        const Index first = targets.empty() ? 0 : targets.back().second.end;
        pieces_.push_back({number, lane_mask(lanes), first - lanes.begin});
        targets.emplace_back(request.states + (x + lanes.begin - request.x.begin), Range{first, first + lanes.size()});
      });
    }
    fetch();
  }

  /// These three are as in `Engine`.
  std::vector<double> populations_of(std::span<const Cell> cells, const Launch& launch) {
    const Index velocities = problem_.model.velocities;
    std::vector<Stored> stored(cells.size() * velocities);
    for (Index first = 0; first < std::ssize(cells); first += state_.pieces.size()) {
      const Index count = std::min(state_.pieces.size(), std::ssize(cells) - first);
      for (const Cell& cell : cells.subspan(first, count)) {
        const Index run = problem_.layout.run_at(problem_.settings.grid.row_of(cell), cell[0]);
        const Index lane = cell[0] % segments_.width();
        pieces_.push_back(
            {segments_.number(run, cell[0]), Index{1} << lane, std::ssize(pieces_) * velocities - lane, 1});
      }
      run(launch);
      state_.staged.read(0, std::span(stored).subspan(first * velocities, count * velocities));
    }
    std::vector<double> populations;
    for (const Stored value : stored) populations.push_back(Real(value));
    return populations;
  }

  void read_populations(std::span<const Index> rows, Stored* to, const Launch& launch) {
    for_each_batch(rows, [&](Range values) {
      run(launch);
      state_.staged.read(0, {to + values.begin, to + values.end});
    });
  }

  void write_populations(std::span<const Index> rows, const Stored* from, const Launch& launch) {
    for_each_batch(rows, [&](Range values) {
      state_.staged.write(0, {from + values.begin, from + values.end});
      run(launch);
    });
  }

 private:
  /// Lists the pieces of as many rows as can be staged, and calls `visit(their place among the populations of all)`.
  template <class Visit>
  void for_each_batch(std::span<const Index> rows, const Visit& visit) {
    const Index velocities = problem_.model.velocities;
    Range values;
    for (const Index row : rows) {
      if (values.size() + problem_.map.fluid_cells_in(row) * velocities > state_.staged.size()) {
        visit(std::exchange(values, {values.end, values.end}));
      }
      segments_.for_each_stretch(
          row, problem_.settings.grid.all()[0], [&](Index number, Index x, Range lanes, Range stretch) {
            pieces_.push_back({number, lane_mask(lanes), values.size() + x - stretch.begin, stretch.size()});
            if (x + lanes.end == stretch.end) values.end += stretch.size() * velocities;
          });
    }
    if (!values.empty()) visit(values);
  }

  void run(const Launch& launch) {
    state_.pieces.write(0, pieces_);
    launch(std::ssize(pieces_) * segments_.width());
    pieces_.clear();
  }

  const Problem& problem_;
  const Segments& segments_;
  State<Stored>& state_;
  std::vector<piece::Record> pieces_;
  std::vector<Observed<Real>> observed_;
};

}  // namespace meanfree::fluid::gpu
