#include "meanfree/base/physical_constants.hpp"
#include "meanfree/device/back_ends.hpp"
#include "meanfree/plasma/readings/make.hpp"
#include "meanfree/plasma/readings/particle_kernels.hpp"

namespace meanfree::plasma {
namespace {

template <class Real>
class ParticleReadingsOf final : public ParticleReadings {
 public:
  ParticleReadingsOf(State<Real>& state, Populations<Real>& particles)
      : state_(state),
        problem_(state.problem),
        particles_(particles),
        device_(state.domain.device()),
        tallies_(device_, "tallies", 0),
        rows_(device_, "listed particles", 0),
        counts_(device_, "counts of the listed particles", 0) {}

 private:
  double rest_energy(Index kind) const {
    return problem_.settings.species[kind].mass * si::light_speed * si::light_speed;
  }

  Tally tally(Index kind, bool is_exact) override {
    Tally all;
    std::vector<double> weights;
    std::vector<double> energies;
    particles_.observe(kind, is_exact ? std::optional(state_.step) : std::nullopt, [&](const Batch<Real>& batch) {
      visit_back_end(device_, [&](auto& on) { tally_tiles(on, batch, tallies_); });
      for (const Point& tile : tallies_.read({0, std::ssize(batch.visits)})) {
        all.own_count += static_cast<Index>(tile[0]);
        weights.push_back(tile[1]);
        energies.push_back(tile[2]);
      }
    });
    const Ranks& ranks = problem_.ranks;
    all.count = ranks.sum(all.own_count);
    all.weight = problem_.weight_unit(kind) * ranks.sum_in_any_order(weights);
    all.kinetic_energy = problem_.weight_unit(kind) * rest_energy(kind) * ranks.sum_in_any_order(energies);
    return all;
  }

  Index made() override { return problem_.ranks.sum(particles_.made); }

  std::vector<double> histogram(Index kind, std::span<const HistogramAxis> axes, const Where& where) override {
    const double unit = problem_.weight_unit(kind);
    const double total = tally(kind, false).weight / unit;
    Binning binning{{}, rest_energy(kind), total > 0 ? std::ldexp(1.0, 61 - std::ilogb(total)) : 1};
    std::ranges::copy(axes, binning.axes.begin());
    std::vector<Index> sums(binning.axes[0].bins * std::max<Index>(binning.axes[1].bins, 1));
    if (where.takes_all()) {
      count_on_device(kind, binning, sums);
    } else {
      read(kind, where, [&](std::span<const ParticleRow> rows) {
        for (const ParticleRow& row : rows) {
          const Index bin = binning.bin_of([&] { return row.position; }, [&] { return u_of(row); });
          if (bin >= 0) sums[bin] += binning.whole(row.weight / unit);
        }
      });
    }
    problem_.ranks.sum_each(sums);
    std::vector<double> weights;
    for (const Index sum : sums) weights.push_back(static_cast<double>(sum) / binning.scale * unit);
    return weights;
  }

  void count_on_device(Index kind, const Binning& binning, std::span<Index> sums) {
    Buffer<Index> bins(device_, "bins", std::ssize(sums));
    bins.fill(0);
    const bool needs_momenta =
        std::ranges::any_of(binning.axes, [](const HistogramAxis& axis) { return axis.quantity >= first_of_u; });
    particles_.observe(kind, needs_momenta ? std::optional(state_.step) : std::nullopt, [&](const Batch<Real>& batch) {
      visit_back_end(device_, [&](auto& on) { add_to_bins(on, batch, binning, bins); });
    });
    bins.read(0, sums);
  }

  static Triple<Real> u_of(const ParticleRow& row) { return Vec<Real>(row.motion); }

  void read(Index kind, const Where& where, const TakeRows& visit) override {
    read(kind, std::span<const Index>(), [&](std::vector<ParticleRow>& rows) {
      where.keep(rows, problem_.clock.time(state_.step), [&](const ParticleRow& row, int quantity) {
        if (quantity == id_coordinate) return static_cast<double>(row.id);
        return coordinate_of(quantity, [&] { return row.position; }, [&] { return u_of(row); }, rest_energy(kind));
      });
      visit(rows);
    });
  }

  void read(Index kind, std::span<const Index> ids, const TakeRows& visit) override {
    const Buffer<Index> wanted(device_, "ids", {ids.begin(), ids.end()});
    std::vector<ParticleRow> rows;
    particles_.observe(kind, state_.step, [&](const Batch<Real>& batch) {
      visit_back_end(device_,
                     [&](auto& on) { list_rows(on, batch, wanted, problem_.weight_unit(kind), rows_, counts_); });
      const std::vector<std::int32_t> counts = counts_.read({0, std::ssize(batch.visits)});
      rows.resize(std::accumulate(counts.begin(), counts.end(), Index{0}));
      for (std::size_t tile = 0, first = 0; tile < counts.size(); first += counts[tile++]) {
        rows_.read(batch.visits[tile].first_result, std::span(rows).subspan(first, counts[tile]));
      }
      visit(rows);
    });
  }

  State<Real>& state_;
  const Problem& problem_;
  Populations<Real>& particles_;
  Device& device_;
  Buffer<Point> tallies_;
  Buffer<ParticleRow> rows_;
  Buffer<std::int32_t> counts_;
};

}  // namespace

template <class Real>
std::unique_ptr<ParticleReadings> make_particle_readings(State<Real>& state) {
  return state.particles ? std::make_unique<ParticleReadingsOf<Real>>(state, *state.particles) : nullptr;
}

template std::unique_ptr<ParticleReadings> make_particle_readings(State<float>&);
template std::unique_ptr<ParticleReadings> make_particle_readings(State<double>&);

}  // namespace meanfree::plasma
