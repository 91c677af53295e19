#include "meanfree/fluid/engine.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/fluid/face_control.hpp"
#include "meanfree/fluid/gpu/face_states.hpp"
#include "meanfree/fluid/gpu/force_field.hpp"
#include "meanfree/fluid/gpu/transfers.hpp"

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

  void read(std::span<const RowRequest> requests) override {
    transfers_.read(requests, [&](Index threads) { kernels_.observe(threads, now_); });
  }

  std::vector<double> populations_of(std::span<const Cell> cells) override {
    return transfers_.populations_of(cells, [&](Index threads) { stage_populations(threads); });
  }

 private:
  GpuEngine(const Problem& problem, Device& device, const Segments& segments)
      : GpuEngine(problem, device, segments, Tables(problem, segments)) {}

  GpuEngine(const Problem& problem, Device& device, Segments segments, Tables tables)
      : Engine(problem, 16 << 20),
        device_(device),
        segments_(std::move(segments)),
        state_(device, problem, tables, balance_.scale()),
        transfers_(problem, segments_, state_),
        faces_(problem),
        face_states_(problem, tables.links.pushes),
        pushes_(std::move(tables.links.pushes)),
        excesses_(std::move(tables.links.excesses)),
        body_origins_(std::move(tables.links.body_origins)),
        now_(tick(0, 0, 0)) {
    visit_gpu(device, [&](auto& on) {
      kernels_ = bind_kernels(on, state_);
      for (int a = 0; a < 3; ++a) start_force(on, a);
    });
    send_face_values({0, 1});
    send_outlet_rules();
    transfers_.initialise([&](Index threads) { kernels_.initialise(threads, now_); });
    start_links();
  }

  void advance(Range steps, Index /*sound_depth*/, OwnLoads& loads, bool /*then_survey*/) override {
    // The formulas come first, so that the host computes them while the device is still at the last pass.
    device_.labelled("face formulas", [&] { faces_.prepare(steps); });
    send_face_values(steps);
    end_round();
    std::vector<std::pair<double, std::vector<LoadSum>*>> slots;
    for (Index next = steps.begin; next < steps.end; ++next) {
      now_ = tick(next, next - steps.begin, loads.contains(next) ? std::ssize(slots) : -1);
      compute_forces();
      if (kernels_.drive) kernels_.drive(state_.drives.size(), now_);
      kernels_.step(state_.tasks.size() * segments_.width(), now_);
      if (now_.load_slot < 0) continue;
      if (kernels_.loads) kernels_.loads(state_.loads.count(), now_);
      slots.emplace_back(problem_.model.density_at(next - 1), &loads[next]);
    }
    fetch_loads(slots);
  }

  std::vector<LoadSum> own_plain_loads() override {
    std::vector<LoadSum> loads(body_origins_.size());
    if (kernels_.loads) kernels_.loads(state_.loads.count(), now_);
    fetch_loads({{problem_.model.density_at(step()), &loads}});
    return loads;
  }

  SurveySum own_survey() override {
    kernels_.survey(state_.survey.count(), now_);
    SurveySum sum;
    state_.survey.read(1, [&](Index, Index, const SurveySums<Real>& sums) { sum.include(Survey::of(sums)); });
    return sum;
  }

  std::uint64_t own_hash() override {
    kernels_.hash(state_.hash.count(), now_);
    std::uint64_t sum = 0;
    state_.hash.read(1, [&](Index, Index, const auto& part) { sum += part[0]; });
    return sum;
  }

  void read_populations(std::span<const Index> rows, std::byte* to) override {
    transfers_.read_populations(rows, reinterpret_cast<Stored*>(to),
                                [&](Index threads) { stage_populations(threads); });
  }

  void stage_populations(Index threads) {
    if (!read_kernel_) read_kernel_ = kernels_.read();
    read_kernel_(threads, now_);
  }

  void write_populations(std::span<const Index> rows, const std::byte* from) override {
    if (!write_kernel_) write_kernel_ = kernels_.write();
    transfers_.write_populations(rows, reinterpret_cast<const Stored*>(from),
                                 [&](Index threads) { write_kernel_(threads, now_); });
  }

  std::vector<double> read_face_states() override { return face_states_.read(state_, step()); }

  void write_face_states(std::span<const double> states) override {
    // It also starts the outlets anew, which the states then undo.
    start_links();
    face_states_.write(state_, step(), states);
  }

  void save_controls(CheckpointWriter& writer) override {
    end_round();
    hand_in_gains();
    faces_.save(writer);
  }

  void restore_controls(const CheckpointReader& reader) override {
    faces_.restore(reader);
    faces_.prepare({step(), step() + 1});
    now_ = tick(step(), 0, 0);
    ended_round_ = step();
    compute_forces();
    send_outlet_rules();
    state_.refills.write(0, balance_.template refills<Real>());
  }

  void start_links() {
    if (kernels_.start_links) kernels_.start_links(state_.listed_cells.size(), now_);
  }

  void compute_forces() {
    for (const auto& compute : changing_forces_) compute(problem_.model.clock.time(now_.step));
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
    const Relaxation<Real> fluid = model.relaxation_at(step).template as<Real>();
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

  /// If one has just ended. It waits for the device, and so is left until the next pass is ready.
  void end_round() {
    if (step() % round_steps != 0 || std::exchange(ended_round_, step()) == step()) return;
    faces_.average_outflow(step(), state_.cell_means.read(state_.cell_means.all()));
    send_outlet_rules();
    if (!balance_.is_needed()) return;
    hand_in_gains();
    balance_.end_round();
    state_.refills.write(0, balance_.template refills<Real>());
  }

  void hand_in_gains() {
    if (!kernels_.gains) return;
    kernels_.gains(state_.gain_sums.count(), now_);
    state_.gain_sums.read(1, [&](Index, Index compartment, const auto& gain) { balance_.add(compartment, gain[0]); });
  }

  /// For each of the first slots: the density of its populations, and where its loads go.
  void fetch_loads(const std::vector<std::pair<double, std::vector<LoadSum>*>>& slots) const {
    state_.loads.read(std::ssize(slots), [&](Index slot, Index body, const std::array<Real, 6>& sum) {
      const auto [density, loads] = slots[slot];
      const Point force = Point(sum[0], sum[1], sum[2]) / density;
      (*loads)[body].include(
          {force, Point(sum[3], sum[4], sum[5]) / density + cross(Point(body_origins_[body]), force)});
    });
  }

  Device& device_;
  Segments segments_;
  State<Stored> state_;
  Transfers<Stored> transfers_;
  FaceControl<Real> faces_;
  FaceStates face_states_;
  std::vector<FacePoint> pushes_;
  std::vector<FacePoint> excesses_;
  std::vector<Real> face_values_;
  std::vector<Cell> body_origins_;
  Now now_;
  Kernels<Real> kernels_;
  std::vector<std::function<void(double time)>> changing_forces_;
  BoundKernel<Now> read_kernel_;
  BoundKernel<Now> write_kernel_;
  Index ended_round_ = -1;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Engine> make_gpu_engine(const Problem& problem, Device& device) {
  return make_in_precision<gpu::GpuEngine>(problem, device);
}

}  // namespace meanfree::fluid
