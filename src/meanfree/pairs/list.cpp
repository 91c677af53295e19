#include "meanfree/pairs/list.hpp"

#include "meanfree/device/back_ends.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree::pairs {
namespace {

/// Distances are compared in float32.
constexpr double rounding = 1 + 1e-5;

}  // namespace

template <class Real>
List<Real>::List(const Cloud<Real>& centres, const Cloud<Real>& others)
    : centres(centres),
      others(others),
      spans(centres.device(), "spans of the pair list", 0),
      entries(centres.device(), "pair list", 0),
      near(centres.device(), "near pairs", 0),
      taken(centres.device(), "length of the pair list", 1) {}

template <class Real>
void List<Real>::build() {
  Device& device = centres.device();
  reserve(spans, centres.clusters);
  for (;;) {
    taken.fill(0);
    visit_back_end(device, [&](auto& on) { find_entries(on, *this, rounding * centres.frame.reach.listed()); });
    const Index needed = taken.read({0, 1})[0];
    if (needed <= entries.size()) break;
    // The old ones go first, for the sake of the peak. Room that is not used takes no memory on a CPU.
    entries.resize(0);
    near.resize(0);
    entries.resize(round_up(needed + needed / 4, entries_per_word));
    near.resize(entries.size() / entries_per_word);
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
                 [&](auto& on) { mark_near(on, *this, rounding * (reach.cutoff + reach.inner_skin())); });
  moved_ = 0;
}

template class List<float>;
template class List<double>;

}  // namespace meanfree::pairs
