#include "meanfree/fluid/engine.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/fluid/face_control.hpp"
#include "meanfree/fluid/gpu/force_field.hpp"
#include "meanfree/fluid/gpu/transfers.hpp"
#include "meanfree/fluid/mass_balance.hpp"

namespace meanfree::fluid {
namespace gpu {
namespace {

/// One thread for each cell, and the state stays on the device. The host waits for it only at the end of a round with
/// outlets or closed walls, and where an output or a check wants something.
template <class Stored>
class GpuEngine final : public Engine {
  using Real = ComputedAs<Stored>;
  using Now = Tick<Index, Real>;

 public:
  GpuEngine(const Problem& problem, Device& device) : GpuEngine(problem, device, Segments(problem)) {}

  Index step() const override { return now_.step; }
  std::vector<Load> initial_loads() const override { return initial_loads_; }

  void advance_to(Index step, Loads& loads, bool /*then_survey*/) override {
    const Range steps{now_.step + 1, step + 1};
    // The formulas come first, so that the host computes them while the device is still at the last pass.
    device_.labelled("face formulas", [&] { faces_.prepare(steps); });
    send_face_values(steps);
    if (now_.step % round_steps == 0) end_round();

    std::vector<Index> recorded;
    for (Index next = steps.begin; next < steps.end; ++next) {
      now_ = tick(next, next - steps.begin, loads.contains(next) ? std::ssize(recorded) : -1);
      for (const auto& compute : changing_forces_) compute(problem_.model.clock.time(next));
      kernels_.step(state_.tasks.size() * segments_.width(), now_);
      if (now_.load_slot < 0) continue;
      if (kernels_.loads) kernels_.loads(state_.loads.count(), now_);
      recorded.push_back(next);
    }
    std::vector<std::vector<Load>> fetched = fetch_loads(recorded);
    for (std::size_t slot = 0; slot < recorded.size(); ++slot) loads[recorded[slot]] = std::move(fetched[slot]);
  }

  Survey survey() override {
    if (surveyed_step_ == now_.step) return survey_;
    kernels_.survey(state_.survey.count(), now_);
    survey_ = {};
    state_.survey.read(1, [&](Index, Index, const SurveySums<Real>& sums) { survey_.include(Survey::of(sums)); });
    surveyed_step_ = now_.step;
    return survey_;
  }

  void read(std::span<const RowRequest> requests) override {
    transfers_.read(requests, [&](Index threads) { kernels_.observe(threads, now_); });
  }

  std::uint64_t hash() override {
    kernels_.hash(state_.hash.count(), now_);
    std::uint64_t sum = 0;
    state_.hash.read(1, [&](Index, Index, const auto& part) { sum += part[0]; });
    return sum;
  }

 private:
  GpuEngine(const Problem& problem, Device& device, const Segments& segments)
      : GpuEngine(problem, device, segments, Tables(problem, segments)) {}

  GpuEngine(const Problem& problem, Device& device, Segments segments, Tables tables)
      : problem_(problem),
        device_(device),
        segments_(std::move(segments)),
        state_(device, problem, tables),
        transfers_(problem, segments_, state_),
        faces_(problem),
        balance_(problem),
        pushes_(std::move(tables.links.pushes)),
        excesses_(std::move(tables.links.excesses)),
        body_origins_(std::move(tables.links.body_origins)),
        gains_(state_.refills.size()),
        now_(tick(0, 0, 0)) {
    visit_gpu(device, [&](auto& on) {
      kernels_ = bind_kernels(on, state_);
      for (int a = 0; a < 3; ++a) start_force(on, a);
    });
    send_face_values({0, 1});
    send_outlet_rules();
    transfers_.initialise([&](Index threads) { kernels_.initialise(threads, now_); });
    if (kernels_.start_links) kernels_.start_links(state_.listed_cells.size(), now_);
    if (kernels_.loads) kernels_.loads(state_.loads.count(), now_);
    initial_loads_ = fetch_loads({0})[0];
  }

  template <class On>
  void start_force(On& on, int axis) {
    const Formula& formula = problem_.settings.acceleration.formula[axis];
    const Index first = state_.constants.force_starts[axis];
    if (first < 0) return;
    auto compute =
        bind_force_field<On, Real>(on, {std::string("acceleration along ") + axis_names[axis], formula,
                                        problem_.settings.grid, 1 / problem_.model.acceleration_unit(), state_.segments,
                                        state_.places, segments_.lane_bits(), state_.accelerations, first});
    compute(0);
    if ((formula.uses() & in_time) != 0) changing_forces_.push_back(std::move(compute));
  }

  Now tick(Index step, Index pass_step, Index load_slot) const {
    const Model& model = problem_.model;
    const Relaxation<Real> fluid = model.relaxation_at(step).as<Real>();
    const Outflow<Real> outflow = faces_.outflow(step);
    Now now{step,
            pass_step,
            load_slot,
            fluid.density,
            fluid.inverse_density,
            fluid.next_density,
            1 / fluid.next_density,
            fluid.gain,
            {},
            outflow.commanded,
            outflow.joint_wave};
    for (int a = 0; a < 3; ++a) {
      const Formula& formula = problem_.settings.acceleration.formula[a];
      if (formula.is_zero() || state_.constants.force_starts[a] >= 0) continue;
      now.acceleration[a] = static_cast<Real>((1 / model.acceleration_unit()) * formula({}, model.clock.time(step)));
    }
    return now;
  }

  /// In the order of their cells, so that a thread finds all of its own in one cache line.
  void send_face_values(Range steps) {
    const auto send = [&](const std::vector<FacePoint>& points, const auto& formulas, Buffer<Real>& buffer) {
      const Index count = std::ssize(points);
      if (steps.begin > 0 && buffer.size() == count) return;
      face_values_.resize(steps.size() * count);
      cpu::parallel_ranges(count, divide_up(1 << 16, steps.size()), [&](Range some) {
        for (Index n = 0; n < steps.size(); ++n) {
          for (Index i = some.begin; i < some.end; ++i) {
            face_values_[n * count + i] = formulas[points[i].formula].at(steps.begin + n)[points[i].point];
          }
        }
      });
      buffer.write(0, face_values_);
    };
    device_.labelled("face formulas", [&] {
      send(pushes_, faces_.pushes(), state_.pushes);
      send(excesses_, faces_.excesses(), state_.excesses);
    });
  }

  void send_outlet_rules() {
    std::vector<typename OutletRule<Real>::Numbers> rules;
    for (const OutletRule<Real>& rule : faces_.rules()) rules.push_back(rule.numbers());
    state_.outlet_rules.write(0, rules);
  }

  void end_round() {
    faces_.average_outflow(now_.step, state_.cell_means.to_host());
    send_outlet_rules();
    if (!kernels_.gains) return;
    kernels_.gains(state_.gain_sums.count(), now_);
    state_.gain_sums.read(1, [&](Index, Index compartment, const auto& gain) { gains_[compartment] += gain[0]; });
    state_.refills.write(0, balance_.refills<Real>(gains_));
  }

  /// Of the steps whose sums fill the first slots.
  std::vector<std::vector<Load>> fetch_loads(const std::vector<Index>& steps) const {
    std::vector loads(steps.size(), std::vector<Load>(body_origins_.size()));
    state_.loads.read(std::ssize(steps), [&](Index slot, Index body, const std::array<Real, 6>& sum) {
      const double density = problem_.model.density_at(std::max<Index>(steps[slot] - 1, 0));
      const Point force = Point(sum[0], sum[1], sum[2]) / density;
      loads[slot][body].force += force;
      loads[slot][body].moment += Point(sum[3], sum[4], sum[5]) / density + cross(Point(body_origins_[body]), force);
    });
    return loads;
  }

  const Problem& problem_;
  Device& device_;
  Segments segments_;
  State<Stored> state_;
  Transfers<Stored> transfers_;
  FaceControl<Real> faces_;
  MassBalance balance_;
  std::vector<FacePoint> pushes_;
  std::vector<FacePoint> excesses_;
  std::vector<Real> face_values_;
  std::vector<Cell> body_origins_;
  std::vector<double> gains_;  ///< The mass that the walls of each compartment have given it so far.
  Now now_;
  Kernels<Real> kernels_;
  std::vector<std::function<void(double time)>> changing_forces_;
  std::vector<Load> initial_loads_;
  Survey survey_;
  Index surveyed_step_ = -1;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Engine> make_gpu_engine(const Problem& problem, Device& device) {
  return make_in_precision<gpu::GpuEngine>(problem, device);
}

}  // namespace meanfree::fluid
