#include "meanfree/fluid/engine.hpp"

#include <numeric>
#include <ranges>

#include "meanfree/base/pack.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/fluid/cpu/body_force.hpp"
#include "meanfree/fluid/cpu/faces.hpp"
#include "meanfree/fluid/cpu/row_schedule.hpp"
#include "meanfree/fluid/cpu/store.hpp"
#include "meanfree/fluid/cpu/walls.hpp"

namespace meanfree::fluid {
namespace {

template <class Stored>
class CpuEngine final : public Engine {
  using Real = ComputedAs<Stored>;
  using PatchLoad = typename Walls<Stored>::PatchLoad;

 public:
  CpuEngine(const Problem& problem, Device& device)
      // Pieces of a halo stay in the cache between the copies.
      : Engine(problem, 256 << 10),
        device_(device),
        grid_(problem.settings.grid),
        layout_(problem.layout),
        kernels_(choose_kernels<Stored>(problem.model)),
        store_(problem),
        schedule_(make_row_schedule(problem)),
        walls_(problem, balance_),
        faces_(problem, kernels_) {
    for (Index row = 0; row < grid_.rows(); ++row) {
      depths_.push_back(
          static_cast<std::uint8_t>(problem.partition().is_live(row) ? problem.partition().depth(row) : 255));
    }
    for (Index run = 0; run < layout_.runs().size(); ++run) {
      has_links_.push_back(!problem.walls.patches[run].empty() || !problem.faces.pushes[run].empty() ||
                           !problem.faces.outlet_cells[run].empty());
    }
    for (int thread = 0; thread < cpu::threads(); ++thread) workspaces_.push_back(std::make_unique<Workspace>(problem));
    cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) { initialise(rows); });
    faces_.average_outflow(0);
  }

  void read(std::span<const RowRequest> requests) override {
    if (requests.empty()) return;
    // To find a row costs about as much as 32 of its cells.
    cpu::parallel_ranges(std::ssize(requests), divide_up(8192, requests[0].x.size() + 32), [&](Range some) {
      for (const RowRequest& request : requests.subspan(some.begin, some.size())) read_row(request);
    });
  }

  std::vector<double> populations_of(std::span<const Cell> cells) override {
    std::vector<double> populations;
    for (const Cell& cell : cells) {
      const auto [first, ports] = store_.locate(grid_.row_of(cell), cell[0], step());
      for (int q = 0; q < problem_.model.velocities; ++q) populations.push_back(Real(first[ports[q]]));
    }
    return populations;
  }

 private:
  void advance(Range steps, Index sound_depth, OwnLoads& loads, bool then_survey) override {
    for (Index next = steps.begin; next < steps.end;) {
      const Index left = steps.end - next;
      const Range some{next, next + divide_up(left, divide_up(left, schedule_.depth()))};
      device_.labelled("collide and stream", [&] {
        pass(some, sound_depth - (next - steps.begin), loads, then_survey && some.end == steps.end);
      });
      next = some.end;
    }
    if ((steps.end - 1) % round_steps != 0) return;
    faces_.average_outflow(steps.end - 1);
    if (!balance_.is_needed()) return;
    walls_.hand_in_gains();
    balance_.end_round();
    walls_.fetch_refills();
  }

  std::vector<LoadSum> own_plain_loads() override {
    std::vector<LoadSum> loads(problem_.map.bodies().size());
    walls_.add_loads(loads, density_at(step()), [&](Index patch) { return walls_.plain_load(patch); });
    return loads;
  }

  SurveySum own_survey() override {
    if (surveyed_step_ != step()) {
      for (const auto& own : workspaces_) own->survey = {};
      for_each_own_row("survey", [&](Index row) { survey_row(row, step()); });
    }
    SurveySum sum;
    for (const auto& own : workspaces_) sum = sum + own->survey;
    return sum;
  }

  std::uint64_t own_hash() override {
    std::vector<std::uint64_t> sums(grid_.rows());
    for_each_own_row("hash", [&](Index row) {
      problem_.map.for_each_fluid_span(row, [&](Range span) {
        const auto [first, ports] = store_.locate(row, span.begin, step());
        sums[row] += kernels_.hash(first, ports, span.size(), grid_.number_of(grid_.cell_at(span.begin, row)));
      });
    });
    return std::reduce(sums.begin(), sums.end());
  }

  void read_populations(std::span<const Index> rows, std::byte* to) override {
    store_.read(rows, step(), reinterpret_cast<Stored*>(to));
  }

  void write_populations(std::span<const Index> rows, const std::byte* from) override {
    surveyed_step_ = -1;
    store_.write(rows, step(), reinterpret_cast<const Stored*>(from),
                 [&](Index run, const Stored* first, const Index* ports) { walls_.after(run, first, ports); });
  }

  std::vector<double> read_face_states() override {
    std::vector<double> states;
    faces_.for_each_state(step(), [&](Real state) { states.push_back(state); });
    return states;
  }

  void write_face_states(std::span<const double> states) override {
    auto next = states.begin();
    faces_.for_each_state(step(), [&](Real& state) { state = static_cast<Real>(*next++); });
  }

  void save_controls(CheckpointWriter& writer) override {
    walls_.hand_in_gains();
    faces_.control().save(writer);
  }

  void restore_controls(const CheckpointReader& reader) override {
    faces_.control().restore(reader);
    walls_.fetch_refills();
  }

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
    SurveySum survey;
    std::array<std::vector<Real>, 4> values;
    typename Kernels<Stored>::Moments moments{};
  };

  Workspace& workspace() const { return *workspaces_[cpu::thread_number()]; }
  Real density_at(Index step) const { return static_cast<Real>(problem_.model.density_at(step)); }
  Index rows_per_task() const { return divide_up(1 << 17, grid_.cells[0]); }

  template <class Visit>
  void for_each_own_row(const char* label, const Visit& visit) const {
    device_.labelled(label, [&] {
      cpu::parallel_ranges(grid_.rows(), rows_per_task(), [&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) {
          if (depths_[row] == 0) visit(row);
        }
      });
    });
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
      kernels_.write(store_.first_of(run), ports, run.length, density_at(0), cumulants);
      walls_.after(number, store_.first_of(run), ports);
      faces_.after(number, 0, density_at(0), store_.first_of(run), ports);
    }
  }

  void pass(Range steps, Index sound_depth, OwnLoads& loads, bool then_survey) {
    device_.labelled("face formulas", [&] { faces_.control().prepare(steps); });
    const auto wanted = std::ranges::subrange(loads.lower_bound(steps.begin), loads.lower_bound(steps.end));
    const Index patches = problem_.walls.patches.size();
    patch_loads_.resize(std::max<std::size_t>(patch_loads_.size(), std::ranges::distance(wanted) * patches));
    std::vector<Step> plan;
    for (Index step = steps.begin; step < steps.end; ++step) {
      plan.push_back({step, problem_.model.relaxation_at(step).template as<Real>()});
    }
    for (Index slot = 0; const auto& entry : wanted) {
      plan[entry.first - steps.begin].record = patch_loads_.data() + patches * slot++;
    }

    const Index rows_per_layer = grid_.dimensions == 3 ? grid_.held()[1] : 1;
    if (then_survey) {
      for (const auto& own : workspaces_) own->survey = {};
    }
    // A rank may have no rows at all.
    if (grid_.rows() > 0)
      schedule_.run(static_cast<int>(steps.size()), [&](int lag, Index layer, Range inner) {
        const Index step = steps.begin + lag;
        Workspace& own = workspace();
        for (Index row = layer * rows_per_layer + inner.begin; row < layer * rows_per_layer + inner.end; ++row) {
          if (depths_[row] >= sound_depth - lag) continue;
          const Range runs = layout_.runs().range(row);
          for (Index number = runs.begin; number < runs.end; ++number) update(number, plan[lag], own);
          if (then_survey && step == steps.end - 1 && depths_[row] == 0) survey_row(row, step);
        }
      });

    if (then_survey) surveyed_step_ = steps.end - 1;
    for (auto& [step, bodies] : wanted) {
      const PatchLoad* record = plan[step - steps.begin].record;
      walls_.add_loads(bodies, density_at(step - 1), [&](Index patch) { return record[patch]; });
    }
  }

  void update(Index number, const Step& now, Workspace& own) {
    const auto& [step, fluid, record] = now;
    const Run& run = layout_.run(number);
    const Pattern& pattern = layout_.pattern(run, step);
    const Index* ports = pattern.ports.data();
    Stored* first = store_.first_of(run);
    for (const auto& [q, padding, home] : pattern.aliases) first[padding] = first[home];
    const bool has_links = has_links_[number];
    if (has_links) {
      faces_.before(number, step, fluid, first, ports);
      faces_.drive(number, step, fluid, walls_.states());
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
    const auto [first, ports] = store_.locate(row, x.begin, step);
    kernels_.read(first, ports, x.size(), density_at(step), own.force.on(row, x, step), own.moments);
    return own.moments;
  }

  void read_row(const RowRequest& request) const {
    problem_.map.for_each_fluid_span(request.row, [&](Range span) {
      const Range part = span.clipped(request.x);
      if (part.empty()) return;
      const auto& moments = read_moments(request.row, part, step());
      CellState* states = request.states + (part.begin - request.x.begin);
      for (Index i = 0; i < part.size(); ++i) {
        states[i] = CellState::of<Real>({moments[0][i], moments[1][i], moments[2][i], moments[3][i]});
      }
    });
  }

  /// Adds to this thread's survey.
  void survey_row(Index row, Index step) const {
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
    workspace().survey.include(Survey::of<Real>(
        {sums[0].sum(), sums[1].sum(), sums[2].sum(), sums[3].sum(), sums[4].sum(), sums[5].largest()}));
  }

  Device& device_;
  const Grid& grid_;
  const Layout& layout_;
  Kernels<Stored> kernels_;
  Store<Stored> store_;
  cpu::SkewedPass schedule_;
  Walls<Stored> walls_;
  Faces<Stored> faces_;
  std::vector<bool> has_links_;  ///< For each run. Short rows gain from one test in place of five.
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<PatchLoad> patch_loads_;
  std::vector<std::uint8_t> depths_;  ///< Of each row in the halo.
  Index surveyed_step_ = -1;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Problem& problem, Device& device) {
  return make_in_precision<CpuEngine>(problem, device);
}

}  // namespace meanfree::fluid
