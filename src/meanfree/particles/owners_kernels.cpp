#include "meanfree/particles/owners.hpp"
#include "meanfree/particles/position_view.hpp"

namespace meanfree {
namespace owners {

/// The last tally is the first particle that is astray.
template <class On, class Real>
void find(On& on, const Domain& domain, Column& column, const Buffer<Index>& id_buffer, Index count,
          Buffer<std::uint32_t>& key_buffer, Buffer<Index>& tally_buffer) {
  const Buffer<Decomposition::Cut> cut_buffer(on, "cuts", domain.decomposition().cuts());
  const View<On, const Decomposition::Cut> cuts(cut_buffer);
  const PositionView<On, Real> positions(column);
  const View<On, std::uint32_t> keys(key_buffer);
  const View<On, Index> tallies(tally_buffer);
  const View<On, const Index> ids(id_buffer);
  const OwningCell cell_of(domain);
  const Space space = domain.space();
  const int ranks = domain.ranks().count();
  const int rank = domain.ranks().rank();
  launch(on, "find owners", count, [=] MEANFREE_LAMBDA(Index i) {
    Point position = positions.get(i);
    for (int a = 0; a < 3; ++a) {
      if (!std::isfinite(position[a])) tallies.atomic_min(ranks, i);
      const double offset = position[a] - space.lower[a];
      if (!space.periodic[a] || (offset >= 0 && offset < space.size[a])) continue;
      const double rest = std::fmod(offset, space.size[a]);
      position[a] = static_cast<Real>(space.lower[a] + (rest < 0 ? rest + space.size[a] : rest));
      // Rounding can put it on the upper face, which is the lower one.
      if (position[a] - space.lower[a] >= space.size[a]) position[a] = static_cast<Real>(space.lower[a]);
      positions.set(i, position);
    }
    const int owner = ranks == 1 ? 0 : Decomposition::owner(cuts, ranks, cell_of(position, ids[i]));
    keys[i] = owner == rank ? 0 : owner + 1;
    if (owner != rank) tallies.atomic_add(owner, 1);
  });
  on.wait();
}

MEANFREE_INSTANTIATE(find, float);
MEANFREE_INSTANTIATE(find, double);

}  // namespace owners

#ifndef __CUDACC__

Owners find_owners(const Domain& domain, Column& positions, const Buffer<Index>& ids, Index count,
                   Buffer<std::uint32_t>& keys) {
  std::vector<Index> tallies(domain.ranks().count());
  tallies.push_back(count);
  Buffer<Index> buffer(domain.device(), "particles that leave", tallies);
  reserve(keys, count);
  visit_back_end(domain.device(), [&]<class On>(On& on) {
    (holds_doubles(positions) ? owners::find<On, double> : owners::find<On, float>)(on, domain, positions, ids, count,
                                                                                    keys, buffer);
  });
  buffer.read(0, tallies);
  return {{tallies.begin(), tallies.end() - 1}, tallies.back() < count ? tallies.back() : -1};
}

#endif

}  // namespace meanfree
