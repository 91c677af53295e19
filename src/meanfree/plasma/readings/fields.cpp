#include "meanfree/base/physical_constants.hpp"
#include "meanfree/device/back_ends.hpp"
#include "meanfree/plasma/readings/field_kernels.hpp"
#include "meanfree/plasma/readings/make.hpp"

namespace meanfree::plasma {
namespace {

constexpr Index cells_at_once = 1 << 17;

/// With their images.
std::vector<Antenna> antennas_of(const Settings& settings) {
  std::vector<Antenna> all;
  for (const Laser& laser : settings.lasers) {
    const Antenna own = all.emplace_back(laser.antenna(settings.space));
    if (!own.repeats(settings.space)) continue;
    for (const double way : {-1, 1})
      all.push_back({own.axis, own.normal, own.level + way * static_cast<double>(settings.space.cells[own.axis])});
  }
  return all;
}

/// For each cell of a box, the mean over it and the next ones along the axes on which `wider` has one more.
std::vector<double> means_around(const std::vector<double>& values, const CellBox& wider, const CellBox& box) {
  const CellBox around = box_up_to(sizes_of(wider) - sizes_of(box) + Cell::all(1));
  std::vector<double> means;
  for_each_cell(box, [&](const Cell& cell) {
    double sum = 0;
    for_each_cell(around, [&](const Cell& offset) { sum += values[place_in(wider, cell + offset)]; });
    means.push_back(sum / static_cast<double>(volume(around)));
  });
  return means;
}

template <class Real>
class FieldReadingsOf final : public FieldReadings {
 public:
  explicit FieldReadingsOf(State<Real>& state)
      : state_(state),
        problem_(state.problem),
        planes_(device(), "lasers' planes", antennas_of(problem_.settings)),
        results_(device(), "readings", 0) {}

 private:
  Device& device() const { return state_.domain.device(); }
  std::vector<double> by_tile() const { return results_.read({0, Tiling(state_.domain, state_.tile).slots()}); }

  double largest_by_tile() const {
    const std::vector<double> own = by_tile();
    return problem_.ranks.max(std::accumulate(own.begin(), own.end(), 0.0, Reducer<double>{Reduction::max}));
  }

  std::array<double, 2> energies() override {
    const Units& units = problem_.units;
    const auto energy = [&](const Components<Real>& earlier, const Components<Real>& later) {
      visit_back_end(device(), [&](auto& on) { sum_squares(on, state_, earlier, later, results_); });
      return 0.5 * si::permittivity * units.electric * units.electric * units.cell_volume *
             problem_.ranks.sum_in_any_order(by_tile());
    };
    return {energy(state_.fields.e, state_.fields.e), energy(state_.fields.earlier_b, state_.fields.later_b)};
  }

  double gauss_error() override {
    if (!state_.particles) return 0;
    Field<Real>& sum = scratch(0);
    Field<Real>& own = scratch(1);
    shown_ = {};
    combine_own(sum, 0, *state_.particles->made_charge, -1);
    double largest = 0;
    for (Index kind = 0; kind < state_.particles->store.kinds(); ++kind) {
      if (problem_.settings.species[kind].is_test()) continue;
      state_.particles->deposit(Task::charge, {kind, kind + 1}, own);
      visit_back_end(device(), [&](auto& on) { find_largest(on, state_, own, results_); });
      largest = std::max(largest, largest_by_tile());
      combine_own(sum, 1, own, 1);
    }
    if (largest == 0) return 0;
    state_.fields.smooth(sum);
    visit_back_end(device(), [&](auto& on) { find_gauss_error(on, state_, sum, planes_, results_); });
    return largest_by_tile() / largest;
  }

  void forget() override { shown_ = {}; }

  bool owns(const Point& point) const override {
    const Layout& layout = state_.layout;
    return contains(state_.domain.own_cells(), layout.stored(cell_holding(layout, point) + corner_of(layout.window())));
  }

  std::vector<double> sample(Index quantity, std::span<const Point> points) override {
    const Pair<Real> fields = prepare(quantity);
    const Buffer<Point> places(device(), "points", {points.begin(), points.end()});
    visit_back_end(device(), [&](auto& on) {
      interpolate(on, state_.layout, fields, stagger_of(state_.layout, quantity), places, results_);
    });
    std::vector<double> values = results_.read(places.all());
    for (const double unit = unit_of(quantity); double& value : values) value *= unit;
    return values;
  }

  void read(Index quantity, bool centered,
            const std::function<void(const CellBox&, std::span<const double>)>& visit) override {
    const Pair<Real> fields = prepare(quantity);
    const double unit = unit_of(quantity);
    const CellBox window = state_.layout.window();
    const Point stagger = stagger_of(state_.layout, quantity);
    const Cell reach =
        Cell::from([&](int a) { return centered && a < state_.layout.space.dimensions && stagger[a] == 0 ? 1 : 0; });
    state_.layout.for_each_part(window, state_.domain.own_cells(), [&](const CellBox& part, const Cell& offset) {
      for_each_slab(part, cells_at_once, [&](const CellBox& slab) {
        const CellBox wider = joined(slab, moved(slab, reach));
        std::array<std::vector<Real>, 2> both;
        for (int n = 0; n < (fields[0] == fields[1] ? 1 : 2); ++n) {
          both[n].resize(volume(wider));
          fields[n]->FieldBase::read(wider, both[n].data());
        }
        std::vector<double> values(volume(wider));
        std::ranges::transform(both[0], both[both[1].empty() ? 0 : 1], values.begin(),
                               [unit](Real a, Real b) { return unit * (Real(0.5) * (a + b)); });
        if (reach != Cell{}) values = means_around(values, wider, slab);
        visit(moved(slab, offset - corner_of(window)), values);
      });
    });
  }

  double unit_of(Index quantity) const {
    const Units& units = problem_.units;
    if (quantity < first_of_j) return units.of_field(static_cast<int>(quantity));
    if (quantity >= first_density) return problem_.weight_unit(quantity - first_density) / units.cell_volume;
    return si::elementary_charge * units.density * (quantity == charge_density ? 1 : si::light_speed);
  }

  Field<Real>& scratch(int number) {
    if (scratch_[number] == nullptr) scratch_[number] = &state_.fields.add_field("charge for outputs", false);
    return *scratch_[number];
  }

  void combine_own(Field<Real>& to, Real a, Field<Real>& other, Real b) {
    visit_back_end(device(), [&](auto& on) { combine(on, to.own_cells(), to, a, other, b); });
  }

  /// With the halo.
  Pair<Real> prepare(Index quantity) {
    Maxwell<Real>& fields = state_.fields;
    if (quantity < first_of_b) return {fields.e[quantity], fields.e[quantity]};
    if (quantity < first_of_j) return {fields.earlier_b[quantity - first_of_b], fields.later_b[quantity - first_of_b]};
    Field<Real>& field = quantity < charge_density ? *fields.j[quantity - first_of_j] : scratch(0);
    if (const std::pair wanted(quantity, state_.step); std::exchange(shown_, wanted) == wanted) return {&field, &field};
    if (quantity >= first_density && state_.particles) {
      state_.particles->deposit(Task::number, {quantity - first_density, quantity - first_density + 1}, field);
    } else if (quantity == charge_density && state_.particles) {
      state_.particles->deposit(Task::charge, {0, state_.particles->store.kinds()}, field);
      if (problem_.settings.has_background) combine_own(field, 1, *state_.particles->made_charge, -1);
      fields.smooth(field);
    }
    field.copy_halo();
    return {&field, &field};
  }

  State<Real>& state_;
  const Problem& problem_;
  Buffer<Antenna> planes_;
  Buffer<double> results_;
  std::array<Field<Real>*, 2> scratch_{};
  std::pair<Index, Index> shown_;  ///< The quantity that was last prepared, and the step.
};

}  // namespace

template <class Real>
std::unique_ptr<FieldReadings> make_field_readings(State<Real>& state) {
  return std::make_unique<FieldReadingsOf<Real>>(state);
}

template std::unique_ptr<FieldReadings> make_field_readings(State<float>&);
template std::unique_ptr<FieldReadings> make_field_readings(State<double>&);

}  // namespace meanfree::plasma
