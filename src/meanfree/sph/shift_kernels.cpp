#include "meanfree/pairs/sum.hpp"
#include "meanfree/sph/kernels.hpp"

namespace meanfree::sph {

/// With less than about 4, the rows of the starting lattice last until they break all at once. More changes little,
/// since no shift is over half the longest move.
constexpr double strength = 12;

template <class On>
struct TakeCrowding {
  ItemView<On, Vec<float>> crowding;
  bool adds;

  MEANFREE_INLINE void operator()(Index i, const std::array<float, 3>& sums) const {
    crowding.set(i, Vec<float>(sums[0], sums[1], sums[2]) + (adds ? crowding.get(i) : Vec<float>()));
  }
};

template <class On>
void find_crowding(On& on, State& state, const Constants& constants) {
  if (!state.crowding) return;
  const auto crowding = state.crowding->view(on);
  pairs::sum_pairs(on, "crowding by walls", state.walls_near_liquid, Crowding<true>{constants},
                   TakeCrowding<On>{crowding, false});
  pairs::sum_pairs(on, "crowding", state.pairs.list, Crowding<false>{constants}, TakeCrowding<On>{crowding, true});
}

template <class On>
void shift_liquid(On& on, State& state, double longest_move) {
  if (!state.crowding) return;
  const auto positions = state.liquid.position.view(on);
  const auto crowding = state.crowding->view(on);
  const double reach = 2 * state.problem.settings.smoothing_length;
  for_each(on, "shift", state.liquid, [=] MEANFREE_LAMBDA(Index i) {
    const Point way = strength * reach * Point(crowding.get(i));
    positions.set(i, positions.get(i) + longest_move / std::max(2 * std::sqrt(dot(way, way)), 1.0) * way);
  });
}

MEANFREE_INSTANTIATE(find_crowding);
MEANFREE_INSTANTIATE(shift_liquid);

}  // namespace meanfree::sph
