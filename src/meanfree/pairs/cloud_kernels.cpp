#include <bit>

#include "meanfree/domain/column.hpp"
#include "meanfree/pairs/cloud_view.hpp"

namespace meanfree::pairs {

template <class Numbers>
MEANFREE_INLINE Point point_at(const Numbers& numbers, Index i) {
  return {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
}

template <class On, class Real>
void sort_by_place(On& on, Cloud<Real>& cloud, const Buffer<double>& position_buffer) {
  const Frame frame = cloud.frame;
  const Index slots = cloud.slots;
  const View<On, const double> positions(position_buffer);
  const View<On, std::uint64_t> keys(cloud.keys);
  const View<On, std::int32_t> points(cloud.points);
  const View<On, float> strays(cloud.moves);
  cloud.moves.fill(0);
  launch(on, "keys", slots, [=] MEANFREE_LAMBDA(Index i) {
    const Cell cell = frame.cell_of(frame.reach.cartesian(point_at(positions, i)));
    if (cell[0] < 0 || cell[1] < 0 || cell[2] < 0) strays.atomic_max(0, 1);
    keys[i] = frame.key_of(cell);
    points[i] = static_cast<std::int32_t>(i);
  });
  if (cloud.moves.read({0, 1})[0] > 0)
    throw RunError("a particle lies far outside the box; keep them inside, or make the box larger");
  sort_by_key(cloud.keys, cloud.points, slots, static_cast<int>(std::bit_width(frame.keys())));

  const View<On, std::int32_t> directory(cloud.directory);
  const int shift = cloud.directory_shift;
  const std::uint64_t last = (frame.keys() >> shift) + 1;
  launch(on, "directory", slots + 1, [=] MEANFREE_LAMBDA(Index slot) {
    const std::uint64_t end = slot < slots ? keys.get(slot) >> shift : last;
    for (std::uint64_t entry = slot > 0 ? (keys.get(slot - 1) >> shift) + 1 : 0; entry <= end; ++entry)
      directory[entry] = static_cast<std::int32_t>(slot);
  });
}

/// Flag, scan and place, for the members and then for the clusters' starts.
template <class On, class Real>
void sort_cloud(On& on, Cloud<Real>& cloud, const typename Cloud<Real>::Points& given) {
  sort_by_place(on, cloud, given.positions);
  const Index owned = cloud.owned;
  const CloudView<On, Real> sorted(cloud);
  Buffer<std::int32_t> rank_buffer(on, "owned points before a slot", cloud.slots);
  const View<On, std::int32_t> ranks(rank_buffer);
  launch(on, "flag members", cloud.slots,
         [=] MEANFREE_LAMBDA(Index slot) { ranks[slot] = sorted.points[slot] < owned ? 1 : 0; });
  exclusive_scan(rank_buffer, cloud.slots);

  Buffer<std::int32_t> number_buffer(on, "clusters before a member", owned + 1);
  number_buffer.fill({owned, owned + 1}, 1);
  const View<On, std::int32_t> numbers(number_buffer);
  const View<On, std::int32_t> members(cloud.members);
  launch(on, "flag clusters", cloud.slots, [=] MEANFREE_LAMBDA(Index slot) {
    if (sorted.points[slot] >= owned) return;
    const int bits = sorted.frame.stretch_bits;
    const std::int32_t before = ranks.get(slot) - ranks.get(sorted.first_from(sorted.keys[slot] >> bits << bits));
    members[ranks.get(slot)] = static_cast<std::int32_t>(slot);
    numbers[ranks.get(slot)] = (before & (sorted.frame.cluster_size - 1)) == 0 ? 1 : 0;
  });
  cloud.clusters = exclusive_scan(number_buffer, owned + 1) - 1;

  reserve(cloud.cluster_starts, cloud.clusters + 1);
  const View<On, std::int32_t> starts(cloud.cluster_starts);
  launch(on, "start clusters", owned + 1, [=] MEANFREE_LAMBDA(Index member) {
    if (member == owned || numbers.get(member + 1) > numbers.get(member))
      starts[numbers.get(member)] = static_cast<std::int32_t>(member);
  });
  on.wait();
}

template <class On, class Real>
struct PlacePoint {
  Reach reach;
  double per_unit;
  double per_area;  ///< One over the cutoff's square.
  Index owned;
  bool has_kinds;
  bool measures;
  View<On, const double> positions;
  View<On, const double> origins;
  View<On, const std::int32_t> kinds;
  View<On, const std::int32_t> points;
  View<On, Place<Real>> places;
  View<On, float> moves;

  MEANFREE_INLINE void operator()(Index slot) const {
    const Index point = points[slot];
    const Point position = point_at(positions, point);
    const Point in_units = per_unit * reach.cartesian(position);
    Place<Real> place = {to_coordinate<Real>(in_units[0]), to_coordinate<Real>(in_units[1]),
                         to_coordinate<Real>(in_units[2])};
    if (measures) {
      const Place<Real> before = places.get(slot);
      place[3] = before[3];
      moves.atomic_max(0, static_cast<float>(squared_length(differences(place, before))));
      if (point < owned) {
        const Point way = reach.cartesian(position - point_at(origins, point));
        const double square = per_area * dot(way, way);
        moves.atomic_max(1, square < 1e30 ? static_cast<float>(square) : 1e30F);
      }
    } else if (has_kinds) {
      place[3] = kinds[point];
    }
    places.set(slot, place);
  }
};

template <class On, class Real>
void place_points(On& on, Cloud<Real>& cloud, const typename Cloud<Real>::Points& points,
                  const Buffer<double>* origins) {
  const Reach& reach = cloud.frame.reach;
  launch_heavy(on, "place points", cloud.slots, 2048,
               PlacePoint<On, Real>{reach, 1 / unit_of<Real>(cloud.frame), 1 / (reach.cutoff * reach.cutoff),
                                    cloud.owned, points.kinds != nullptr, origins != nullptr, points.positions,
                                    origins != nullptr ? *origins : points.positions,
                                    points.kinds != nullptr ? *points.kinds : cloud.points, cloud.points, cloud.places,
                                    cloud.moves});
}

template <class On, class Real>
void list_owned_points(On& on, const Cloud<Real>& cloud, Buffer<Index>& index_buffer) {
  const View<On, const std::int32_t> points(cloud.points);
  const View<On, const std::int32_t> members(cloud.members);
  const View<On, Index> indices(index_buffer);
  launch(on, "order of the points", cloud.owned,
         [=] MEANFREE_LAMBDA(Index member) { indices[member] = points[members[member]]; });
}

MEANFREE_INSTANTIATE(sort_cloud, float);
MEANFREE_INSTANTIATE(sort_cloud, double);
MEANFREE_INSTANTIATE(place_points, float);
MEANFREE_INSTANTIATE(place_points, double);
MEANFREE_INSTANTIATE(list_owned_points, float);
MEANFREE_INSTANTIATE(list_owned_points, double);

}  // namespace meanfree::pairs
