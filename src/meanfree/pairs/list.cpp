#include "meanfree/pairs/list.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree::pairs {
namespace {

/// Distances are compared in float32.
constexpr double rounding = 1 + 1e-5;

/// Fewer active clusters are not worth another thread.
constexpr Index least_band = 48;

}  // namespace

template <class Real>
List<Real>::List(const Cloud<Real>& centres, const Cloud<Real>& others)
    : centres(centres),
      others(others),
      is_halved(&centres == &others && centres.device().info().kind == DeviceKind::cpu),
      bands(centres.device(), "bands of the pair list", 0),
      spans(centres.device(), "spans of the pair list", 0),
      entries(centres.device(), "pair list", 0),
      near(centres.device(), "near pairs", 0),
      tallies(centres.device(), "tallies of the pair list", 3) {}

template <class Real>
void List<Real>::cut_bands() {
  const std::vector<std::int32_t> before = centres.active_before.read({0, centres.clusters + 1});
  const Index active = before.back();
  const Index count = std::clamp<Index>(active / least_band, 1, Index{cpu::threads()} * (is_halved ? 1 : 16));
  std::vector<Range> cut;
  const auto start = [&](Index band) {
    return std::ranges::lower_bound(before, band * active / count) - before.begin();
  };
  for (Index band = 0; band < count; ++band) cut.push_back({start(band), start(band + 1)});
  bands = Buffer<Range>(centres.device(), "bands of the pair list", cut);
}

template <class Real>
void List<Real>::build() {
  Device& device = centres.device();
  if (device.info().kind == DeviceKind::cpu) cut_bands();
  reserve(spans, centres.clusters);
  for (;;) {
    tallies.fill(0);
    visit_back_end(device, [&](auto& on) { find_entries(on, *this, rounding * centres.frame.reach.listed()); });
    const std::vector<Index> found = tallies.read(tallies.all());
    ahead = found[1];
    behind = found[2];
    if (found[0] <= entries.size()) break;
    // The old ones go first, for the sake of the peak. Room that is not used takes no memory on a CPU.
    entries.resize(0);
    near.resize(0);
    entries.resize(found[0] + found[0] / 4);
    near.resize(entries.size());
  }
  prune();
}

template <class Real>
void List<Real>::follow(double move) {
  moved_ += move;
  if (2 * moved_ > centres.frame.reach.inner_skin()) prune();
}

template <class Real>
void List<Real>::prune() {
  const Reach& reach = centres.frame.reach;
  visit_back_end(centres.device(),
                 [&](auto& on) { find_near(on, *this, rounding * (reach.cutoff + reach.inner_skin())); });
  moved_ = 0;
}

template class List<float>;
template class List<double>;

}  // namespace meanfree::pairs
