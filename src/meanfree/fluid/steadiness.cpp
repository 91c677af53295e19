#include "meanfree/fluid/steadiness.hpp"

namespace meanfree::fluid {
namespace {

constexpr double window_share = 0.125;
constexpr double fewest_looks = 4;

/// Rounding alone moves the sums by less than this, for each precision.
constexpr std::array least_tolerances = {2e-3, 3e-7, 1e-13};

/// A flow that dies away is measured against this share of its highest speed.
constexpr double rest_share = 1e-3;

}  // namespace

Steadiness::Steadiness(const Problem& problem)
    : is_driven_(problem.model.forecast.speed > 0), cells_(static_cast<double>(problem.map.fluid_cells())) {
  if (const std::optional<double> given = problem.settings.time.until_steady) {
    tolerance_ = std::max(*given, least_tolerances[static_cast<int>(problem.settings.precision)]);
  }
}

void Steadiness::observe(Index step, const Survey& survey) {
  const Point mean = survey.velocity / cells_;
  const std::array now = {std::sqrt(survey.speed_squared / cells_), mean[0], mean[1], mean[2]};
  const auto start_window = [&] {
    state_[window_start] = static_cast<double>(step);
    state_[looks] = 1;
    for (const int extreme : {lowest, highest}) std::ranges::copy(now, &state_[extreme]);
  };
  if (state_[looks]++ == 0) start_window();
  state_[fastest] = std::max(state_[fastest], now[0]);
  double range = 0;
  for (int i = 0; i < 4; ++i) {
    state_[lowest + i] = std::min(state_[lowest + i], now[i]);
    state_[highest + i] = std::max(state_[highest + i], now[i]);
    range = std::max(range, state_[highest + i] - state_[lowest + i]);
  }
  if (state_[looks] < fewest_looks || static_cast<double>(step) < (1 + window_share) * state_[window_start]) return;
  const double scale = std::max(now[0], rest_share * state_[fastest]);
  // Fluid that is yet to be moved is not steady.
  state_[change] = scale > 0 ? range / scale : is_driven_ ? Box::infinity : 0;
  start_window();
}

void Steadiness::restore(const CheckpointReader& reader) {
  if (reader.has("fluid.steadiness")) std::ranges::copy(reader.get<double>("fluid.steadiness", size), state_.begin());
}

}  // namespace meanfree::fluid
