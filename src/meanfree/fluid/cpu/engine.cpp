#include "meanfree/fluid/engine.hpp"

#include <numeric>
#include <ranges>

#include "meanfree/base/pack.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/device/cpu/pages.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/cpu/body_force.hpp"
#include "meanfree/fluid/cpu/faces.hpp"
#include "meanfree/fluid/cpu/row_schedule.hpp"
#include "meanfree/fluid/cpu/walls.hpp"

namespace meanfree::fluid {
namespace {

template <class Stored>
class CpuEngine final : public Engine {
  using Real = ComputedAs<Stored>;
  using PatchLoad = typename Walls<Stored>::PatchLoad;

 public:
  CpuEngine(const Problem& problem, Device& device)
      : problem_(problem),
        device_(device),
        grid_(problem.settings.grid),
        layout_(problem.layout),
        kernels_(choose_kernels<Stored>(problem.model)),
        pages_(layout_.size() * sizeof(Stored)),
        data_(pages_.as<Stored>()),
        schedule_(make_row_schedule(problem)),
        walls_(problem),
        faces_(problem, kernels_),
        surveys_(grid_.rows()) {
    for (Index run = 0; run < layout_.runs().size(); ++run) {
      has_links_.push_back(!problem.walls.patches[run].empty() || !problem.faces.pushes[run].empty() ||
                           !problem.faces.outlet_cells[run].empty());
    }
    for (int thread = 0; thread < cpu::threads(); ++thread) workspaces_.push_back(std::make_unique<Workspace>(problem));
    cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) { initialise(rows); });
    faces_.average_outflow(0);
    initial_loads_ = walls_.plain_loads(density_at(0));
  }

  Index step() const override { return step_; }
  std::vector<Load> initial_loads() const override { return initial_loads_; }

  void advance_to(Index step, Loads& loads, bool then_survey) override {
    while (step_ < step) {
      const Index steps = divide_up(step - step_, divide_up(step - step_, schedule_.depth()));
      device_.labelled("collide and stream",
                       [&] { pass({step_ + 1, step_ + 1 + steps}, loads, then_survey && step_ + steps == step); });
    }
    if (step_ % round_steps != 0) return;
    faces_.average_outflow(step_);
    walls_.balance_mass();
  }

  Survey survey() override {
    if (surveyed_step_ != step_) for_each_row("survey", [&](Index row) { surveys_[row] = survey_row(row, step_); });
    surveyed_step_ = step_;
    Survey whole;
    for (const Survey& row : surveys_) whole.include(row);
    return whole;
  }

  void read(std::span<const RowRequest> requests) override {
    if (requests.empty()) return;
    // To find a row costs about as much as 32 of its cells.
    cpu::parallel_ranges(std::ssize(requests), divide_up(8192, requests[0].x.size() + 32), [&](Range some) {
      for (const RowRequest& request : requests.subspan(some.begin, some.size())) read_row(request);
    });
  }

  std::uint64_t hash() override {
    std::vector<std::uint64_t> sums(grid_.rows());
    for_each_row("hash", [&](Index row) {
      problem_.map.for_each_fluid_span(row, [&](Range span) {
        const auto [first, ports] = locate(row, span.begin, step_);
        sums[row] += kernels_.hash(first, ports, span.size(), grid_.number_of(grid_.cell_at(span.begin, row)));
      });
    });
    return std::reduce(sums.begin(), sums.end());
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

  template <class Visit>
  void for_each_row(const char* label, const Visit& visit) const {
    device_.labelled(label, [&] {
      cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) visit(row);
      });
    });
  }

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
      faces_.after(number, 0, density_at(0), data_ + run.address, ports);
    }
  }

  void pass(Range steps, Loads& loads, bool then_survey) {
    device_.labelled("face formulas", [&] { faces_.prepare(steps); });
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
    for (const auto& [q, padding, home] : pattern.aliases) first[padding] = first[home];
    const bool has_links = has_links_[number];
    if (has_links) {
      faces_.before(number, step, fluid, first, ports);
      walls_.before(number, fluid, first, ports, record);
    }
    kernels_.update(first, ports, run.length, fluid, own.force.on(run.row, run.cells(), step));
    if (has_links) {
      walls_.after(number, first, ports);
      faces_.after(number, step, fluid.next_density, first, ports);
    }
    for (const auto& [q, padding, home] : pattern.aliases) first[home] = first[padding];
  }

  /// For fluid cells next to each other. Valid until this thread's next call.
  const typename Kernels<Stored>::Moments& read_moments(Index row, Range x, Index step) const {
    Workspace& own = workspace();
    const auto [first, ports] = locate(row, x.begin, step);
    kernels_.read(first, ports, x.size(), density_at(step), own.force.on(row, x, step), own.moments);
    return own.moments;
  }

  void read_row(const RowRequest& request) const {
    problem_.map.for_each_fluid_span(request.row, [&](Range span) {
      const Range part = span.clipped(request.x);
      if (part.empty()) return;
      const auto& moments = read_moments(request.row, part, step_);
      CellState* states = request.states + (part.begin - request.x.begin);
      for (Index i = 0; i < part.size(); ++i) {
        states[i] = CellState::of<Real>({moments[0][i], moments[1][i], moments[2][i], moments[3][i]});
      }
    });
  }

  Survey survey_row(Index row, Index step) const {
    using Wide = Pack<Real>;
    SurveySums<Wide> sums;
    sums.fill(Wide(0));
    problem_.map.for_each_fluid_span(row, [&](Range span) {
      const auto& moments = read_moments(row, span, step);
      for (Index x = 0; x < span.size(); x += Wide::lanes) {
        const auto load = [&](int i) {
          return Wide::load(moments[i] + x).first(std::min(span.size() - x, Wide::lanes));
        };
        add_to_survey(sums, {load(0), load(1), load(2), load(3)});
      }
    });
    return Survey::of<Real>(
        {sums[0].sum(), sums[1].sum(), sums[2].sum(), sums[3].sum(), sums[4].sum(), sums[5].largest()});
  }

  const Problem& problem_;
  Device& device_;
  const Grid& grid_;
  const Layout& layout_;
  Kernels<Stored> kernels_;
  cpu::Pages pages_;
  Stored* data_;
  cpu::SkewedPass schedule_;
  Walls<Stored> walls_;
  Faces<Stored> faces_;
  std::vector<bool> has_links_;  ///< For each run. Short rows gain from one test in place of five.
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<PatchLoad> patch_loads_;
  std::vector<Load> initial_loads_;
  std::vector<Survey> surveys_;
  Index step_ = 0;
  Index surveyed_step_ = -1;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Problem& problem, Device& device) {
  return make_in_precision<CpuEngine>(problem, device);
}

}  // namespace meanfree::fluid
