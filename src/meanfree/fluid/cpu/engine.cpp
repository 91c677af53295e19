#include "meanfree/fluid/engine.hpp"

#include <atomic>
#include <ranges>

#include "meanfree/base/hash.hpp"
#include "meanfree/base/pack.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/device/cpu/pages.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/cpu/body_force.hpp"
#include "meanfree/fluid/cpu/outlets.hpp"
#include "meanfree/fluid/cpu/row_schedule.hpp"
#include "meanfree/fluid/cpu/walls.hpp"

namespace meanfree::fluid {
namespace {

template <class Stored>
class CpuEngine final : public Engine {
  using Real = ComputedAs<Stored>;
  using PatchLoad = typename Walls<Stored>::PatchLoad;

 public:
  explicit CpuEngine(const Problem& problem)
      : problem_(problem),
        grid_(problem.settings.grid),
        layout_(problem.layout),
        kernels_(choose_kernels<Stored>(problem.model)),
        pages_(layout_.size() * sizeof(Stored)),
        data_(pages_.as<Stored>()),
        schedule_(make_row_schedule(problem)),
        walls_(problem),
        faces_(problem),
        outlets_(problem, kernels_, faces_),
        surveys_(grid_.rows()) {
    for (int thread = 0; thread < cpu::threads(); ++thread) workspaces_.push_back(std::make_unique<Workspace>(problem));
    cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) { initialise(rows); });
    outlets_.average_outflow(0);
    initial_loads_ = walls_.plain_loads(density_at(0));
  }

  Index step() const override { return step_; }
  std::vector<Load> initial_loads() const override { return initial_loads_; }

  void advance_to(Index step, Loads& loads, bool then_survey) override {
    while (step_ < step) {
      const Index steps = divide_up(step - step_, divide_up(step - step_, schedule_.depth()));
      pass({step_ + 1, step_ + 1 + steps}, loads, then_survey && step_ + steps == step);
    }
    if (step_ % round_steps != 0) return;
    outlets_.average_outflow(step_);
    walls_.balance_mass();
  }

  const std::vector<Survey>& survey() override {
    if (surveyed_step_ != step_) {
      cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) surveys_[row] = survey_row(row, step_);
      });
      surveyed_step_ = step_;
    }
    return surveys_;
  }

  void read(Index row, Range x, CellState* cells) const override {
    const double none = std::numeric_limits<double>::quiet_NaN();
    std::fill_n(cells, x.size(), CellState{none, Point::all(none)});
    problem_.map.for_each_fluid_span(row, [&](Range span) {
      const Range part = span.clipped(x);
      if (part.empty()) return;
      const auto& moments = read_moments(row, part, step_);
      for (Index i = 0; i < part.size(); ++i) {
        const CellState state{moments[0][i], {moments[1][i], moments[2][i], moments[3][i]}};
        cells[part.begin - x.begin + i] =
            std::isnan(state.excess) ? CellState{Box::infinity, Point::all(Box::infinity)} : state;
      }
    });
  }

  std::uint64_t hash() const override {
    std::atomic<std::uint64_t> sum = 0;
    cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        problem_.map.for_each_fluid_span(row, [&](Range span) {
          const auto [first, ports] = locate(row, span.begin, step_);
          std::uint64_t hash = grid_.number_of(grid_.cell_at(span.begin, row));
          for (int q = 0; q < problem_.model.velocities; ++q) {
            hash = hash_bytes(std::as_bytes(std::span(first + ports[q], span.size())), hash);
          }
          sum += hash;
        });
      }
    });
    return sum;
  }

 private:
  struct Step {
    Index number;
    Relaxation<Real> fluid;
    PatchLoad* record = nullptr;  ///< Where to put the loads, if they are wanted.
  };

  /// What each thread keeps for itself.
  struct Workspace {
    explicit Workspace(const Problem& problem) : force(problem) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].resize(problem.settings.grid.cells[0] + Layout::overrun);
        moments[i] = values[i].data();
      }
    }

    BodyForce<Real> force;
    std::array<std::vector<Real>, 4> values;
    typename Kernels<Stored>::Moments moments{};
  };

  Workspace& workspace() const { return *workspaces_[cpu::thread_number()]; }
  Real density_at(Index step) const { return static_cast<Real>(problem_.model.density_at(step)); }
  Index rows_per_task() const { return divide_up(1 << 17, grid_.cells[0]); }

  /// A fluid cell's address, and the ports through which it wrote in `step`.
  std::pair<const Stored*, const Index*> locate(Index row, Index x, Index step) const {
    const Run& run = layout_.run(layout_.run_at(row, x));
    return {data_ + run.address + (x - run.x), layout_.pattern(run, step).ports.data()};
  }

  void initialise(Range rows) {
    InitialState initial(problem_);
    std::array<std::vector<Real>, cumulant_count> converted;
    typename Kernels<Stored>::Cumulants cumulants;
    const Range runs{layout_.runs().range(rows.begin).begin, layout_.runs().range(rows.end - 1).end};
    for (Index number = runs.begin; number < runs.end; ++number) {
      const Run& run = layout_.run(number);
      const auto& values = initial.along(run.row);
      for (int i = 0; i < cumulant_count; ++i) {
        converted[i].resize(run.length + Layout::overrun);
        std::copy_n(values[i].begin() + run.x, run.length, converted[i].begin());
        cumulants[i] = converted[i].data();
      }
      const Index* ports = layout_.pattern(run, 0).ports.data();
      kernels_.write(data_ + run.address, ports, run.length, density_at(0), cumulants);
      walls_.after(number, data_ + run.address, ports);
      outlets_.after(number, 0, density_at(0), data_ + run.address, ports);
    }
  }

  void pass(Range steps, Loads& loads, bool then_survey) {
    faces_.prepare(steps);
    outlets_.prepare(steps);
    const auto wanted = std::ranges::subrange(loads.lower_bound(steps.begin), loads.lower_bound(steps.end));
    const Index patches = problem_.walls.patches.size();
    patch_loads_.resize(std::max<std::size_t>(patch_loads_.size(), std::ranges::distance(wanted) * patches));
    std::vector<Step> plan;
    for (Index step = steps.begin; step < steps.end; ++step) {
      plan.push_back({step, problem_.model.relaxation_at(step).as<Real>()});
    }
    for (Index slot = 0; const auto& entry : wanted) {
      plan[entry.first - steps.begin].record = patch_loads_.data() + patches * slot++;
    }

    const Index rows_per_layer = grid_.dimensions == 3 ? grid_.cells[1] : 1;
    schedule_.run(static_cast<int>(steps.size()), [&](int lag, Index layer, Range inner) {
      const Index step = steps.begin + lag;
      Workspace& own = workspace();
      for (Index row = layer * rows_per_layer + inner.begin; row < layer * rows_per_layer + inner.end; ++row) {
        const Range runs = layout_.runs().range(row);
        for (Index number = runs.begin; number < runs.end; ++number) update(number, plan[lag], own);
        if (then_survey && step == steps.end - 1) surveys_[row] = survey_row(row, step);
      }
    });

    step_ = steps.end - 1;
    if (then_survey) surveyed_step_ = step_;
    for (auto& [step, bodies] : wanted) bodies = walls_.total(plan[step - steps.begin].record, density_at(step - 1));
  }

  void update(Index number, const Step& now, Workspace& own) {
    const auto& [step, fluid, record] = now;
    const Run& run = layout_.run(number);
    const Pattern& pattern = layout_.pattern(run, step);
    const Index* ports = pattern.ports.data();
    Stored* first = data_ + run.address;
    for (const auto [padding, home] : pattern.aliases) first[padding] = first[home];
    faces_.before(number, step, fluid, first, ports);
    outlets_.before(number, step, first, ports);
    walls_.before(number, fluid, first, ports, record);
    kernels_.update(first, ports, run.length, fluid, own.force.on(run.row, run.cells(), step));
    walls_.after(number, first, ports);
    outlets_.after(number, step, fluid.next_density, first, ports);
    for (const auto [padding, home] : pattern.aliases) first[home] = first[padding];
  }

  /// For fluid cells next to each other. Valid until this thread's next call.
  const typename Kernels<Stored>::Moments& read_moments(Index row, Range x, Index step) const {
    Workspace& own = workspace();
    const auto [first, ports] = locate(row, x.begin, step);
    kernels_.read(first, ports, x.size(), density_at(step), own.force.on(row, x, step), own.moments);
    return own.moments;
  }

  Survey survey_row(Index row, Index step) const {
    using Wide = Pack<Real>;
    Wide excess(0);
    Wide squares(0);
    Wide largest(0);
    std::array<Wide, 3> velocity = {Wide(0), Wide(0), Wide(0)};
    problem_.map.for_each_fluid_span(row, [&](Range span) {
      const auto& moments = read_moments(row, span, step);
      for (Index x = 0; x < span.size(); x += Wide::lanes) {
        const auto load = [&](int i) {
          return Wide::load(moments[i] + x).first(std::min(span.size() - x, Wide::lanes));
        };
        const std::array u = {load(1), load(2), load(3)};
        excess = excess + load(0);
        velocity = scaled_sum(Wide(1), u, velocity);
        squares = squares + dot(u, u);
        largest = max(largest, dot(u, u));
      }
    });
    return {excess.sum(), {velocity[0].sum(), velocity[1].sum(), velocity[2].sum()}, squares.sum(), largest.largest()};
  }

  const Problem& problem_;
  const Grid& grid_;
  const Layout& layout_;
  Kernels<Stored> kernels_;
  cpu::Pages pages_;
  Stored* data_;
  cpu::SkewedPass schedule_;
  Walls<Stored> walls_;
  MovingFaces<Stored> faces_;
  Outlets<Stored> outlets_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<PatchLoad> patch_loads_;
  std::vector<Load> initial_loads_;
  std::vector<Survey> surveys_;
  Index step_ = 0;
  Index surveyed_step_ = -1;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Problem& problem) {
  if (problem.settings.precision == Precision::float16) return std::make_unique<CpuEngine<Half>>(problem);
  if (problem.settings.precision == Precision::float64) return std::make_unique<CpuEngine<double>>(problem);
  return std::make_unique<CpuEngine<float>>(problem);
}

}  // namespace meanfree::fluid
