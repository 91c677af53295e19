#include <bit>

#include "meanfree/domain/column.hpp"
#include "meanfree/pairs/cloud_view.hpp"

namespace meanfree::pairs {

template <class Numbers>
MEANFREE_INLINE Point point_at(const Numbers& numbers, Index i) {
  return {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
}

/// Points in the order of their keys.
struct Sorted {
  Buffer<std::uint64_t> keys;
  Buffer<std::int32_t> points;
};

template <class On>
Sorted sort_by_place(On& on, const Frame frame, const Buffer<double>& position_buffer, Index count) {
  Sorted sorted{{on, "keys", count}, {on, "sorted points", count}};
  Buffer<std::int32_t> stray_buffer(on, "strays", 1);
  stray_buffer.fill(0);
  const View<On, const double> positions(position_buffer);
  const View<On, std::uint64_t> keys(sorted.keys);
  const View<On, std::int32_t> points(sorted.points);
  const View<On, std::int32_t> strays(stray_buffer);
  launch(on, "keys", count, [=] MEANFREE_LAMBDA(Index i) {
    const Cell cell = frame.cell_of(frame.reach.cartesian(point_at(positions, i)));
    if (cell[0] < 0 || cell[1] < 0 || cell[2] < 0) strays.atomic_max(0, 1);
    keys[i] = frame.key_of(cell);
    points[i] = static_cast<std::int32_t>(i);
  });
  if (stray_buffer.read({0, 1})[0] > 0)
    throw RunError("a particle lies far outside the box; keep them inside, or make the box larger");
  sort_by_key(sorted.keys, sorted.points, count, static_cast<int>(std::bit_width(frame.keys())));
  return sorted;
}

/// Flag, scan and place. The first point of a stretch of a column flags every fourth of it.
template <class On, class Real>
void form_clusters(On& on, Cloud<Real>& cloud, const Sorted& sorted) {
  const Index count = sorted.keys.size();
  const int bits = cloud.frame.stretch_bits;
  const View<On, const std::uint64_t> keys(sorted.keys);
  const View<On, const std::int32_t> sorted_points(sorted.points);
  Buffer<std::int32_t> number_buffer(on, "clusters before a point", count + 1);
  number_buffer.fill(0);
  const View<On, std::int32_t> numbers(number_buffer);
  launch(on, "flag clusters", count, [=] MEANFREE_LAMBDA(Index first) {
    if (first > 0 && keys[first - 1] >> bits == keys[first] >> bits) return;
    for (Index i = first; i < count && keys[i] >> bits == keys[first] >> bits; i += cluster_size) numbers[i] = 1;
  });
  const Index clusters = cloud.clusters = exclusive_scan(number_buffer, count + 1);

  reserve(cloud.points, clusters);
  reserve(cloud.keys, clusters + 1);
  reserve(cloud.active_before, clusters + 1);
  const View<On, Members<std::int32_t>> points(cloud.points);
  const View<On, std::array<std::uint64_t, 2>> ends(cloud.keys);
  const View<On, std::int32_t> active(cloud.active_before);
  const Index owned = cloud.owned;
  launch(on, "form clusters", count + 1, [=] MEANFREE_LAMBDA(Index first) {
    const Index cluster = numbers.get(first);
    if (first < count && numbers.get(first + 1) == cluster) return;
    Members<std::int32_t> members;
    std::array<std::uint64_t, 2> own = {first < count ? keys[first] : ~std::uint64_t{0}, 0};
    std::int32_t is_active = 0;
    for (Index n = 0; n < cluster_size; ++n) {
      const bool is_member = first + n < count && keys[first + n] >> bits == own[0] >> bits;
      members[n] = is_member ? sorted_points[first + n] : Cloud<Real>::filler;
      if (is_member) own[1] = keys[first + n];
      if (members[n] < owned) is_active = 1;
    }
    if (first < count) points.set(cluster, members);
    ends.set(cluster, own);
    active.set(cluster, is_active);
  });
  exclusive_scan(cloud.active_before, clusters + 1);
}

template <class On, class Real>
void sort_cloud(On& on, Cloud<Real>& cloud, const typename Cloud<Real>::Points& given) {
  form_clusters(on, cloud, sort_by_place(on, cloud.frame, given.positions, given.count));
  const Index clusters = cloud.clusters;
  int shift = Frame::coarse_bits;
  while ((cloud.frame.keys() >> shift) > static_cast<std::uint64_t>(32 * clusters + 16384)) ++shift;
  cloud.directory_shift = shift;
  const std::uint64_t last = (cloud.frame.keys() >> shift) + 1;
  reserve(cloud.directory, static_cast<Index>(last) + 1);
  const View<On, const std::array<std::uint64_t, 2>> keys(cloud.keys);
  const View<On, std::int32_t> directory(cloud.directory);
  launch(on, "directory", clusters + 1, [=] MEANFREE_LAMBDA(Index cluster) {
    const std::uint64_t end = cluster < clusters ? keys[cluster][1] >> shift : last;
    for (std::uint64_t entry = cluster > 0 ? (keys[cluster - 1][1] >> shift) + 1 : 0; entry <= end; ++entry)
      directory[entry] = static_cast<std::int32_t>(cluster);
  });
}

/// A filler lies along z from the first member.
template <class On, class Real, bool IsTilted>
struct PlacePoints {
  static constexpr Index ahead = 24;  ///< Ghosts may lie in a far core's cache.

  std::array<Point, 3> axes;  ///< In `unit_of`.
  double far;
  View<On, const double> positions;
  View<On, const Members<std::int32_t>> points;
  View<On, Places<Real>> places;
  View<On, float> longest;

  MEANFREE_INLINE void operator()(Range clusters) const {
    Real most = 0;
    for (Index cluster = clusters.begin; cluster < clusters.end; ++cluster) {
      const Members<std::int32_t>& members = points[cluster];
      if (On::kind == DeviceKind::cpu && cluster + ahead < clusters.end) {
        places.prefetch(cluster + ahead);
        for (const Index point : points[cluster + ahead]) positions.prefetch(3 * point);
      }
      // A CPU is slow to copy a whole of which it has just written the parts.
      constexpr bool in_place = On::kind == DeviceKind::cpu;
      std::conditional_t<in_place, Places<Real>&, Places<Real>> all = places[cluster];
#pragma GCC unroll 1
      for (int n = 0; n < cluster_size; ++n) {
        const bool is_filler = members[n] == Cloud<Real>::filler;
        const Point given = point_at(positions, is_filler ? members[0] : members[n]);
        const auto along = [&](int a) {
          const double own =
              IsTilted ? given[0] * axes[0][a] + given[1] * axes[1][a] + given[2] * axes[2][a] : given[a] * axes[a][a];
          return to_coordinate<Real>(a == 2 && is_filler ? own + far : own);
        };
        const std::array now = {along(0), along(1), along(2)};
        const Real step = squared_length(differences(now, of_member(all, n)));
        most = step < most ? most : step;
        unroll<0, 3>([&](auto a) { all[a][n] = now[a]; });
        if constexpr (sizeof(Real) == 8) most = most < 1e30 ? most : 1e30;
      }
      if constexpr (!in_place) places.set(cluster, all);
    }
    longest.atomic_max(0, static_cast<float>(most));
  }
};

template <class On, class Real>
void place_points(On& on, Cloud<Real>& cloud, const Buffer<double>& positions) {
  const Reach& reach = cloud.frame.reach;
  const double unit = unit_of<Real>(cloud.frame);
  const auto run = [&](auto is_tilted) {
    launch_in_ranges(
        on, "place points", cloud.clusters,
        PlacePoints<On, Real, is_tilted>{{reach.axes[0] / unit, reach.axes[1] / unit, reach.axes[2] / unit},
                                         16 * reach.listed() / unit,
                                         positions,
                                         cloud.points,
                                         cloud.places,
                                         cloud.longest});
  };
  reach.axes != Reach{}.axes ? run(std::true_type{}) : run(std::false_type{});
}

template <class On, class Real>
void measure_ways(On& on, Cloud<Real>& cloud, const Buffer<double>& position_buffer,
                  const Buffer<double>& origin_buffer) {
  const Reach reach = cloud.frame.reach;
  const double per_area = 1 / (reach.cutoff * reach.cutoff);
  const View<On, const double> positions(position_buffer);
  const View<On, const double> origins(origin_buffer);
  const View<On, float> longest(cloud.longest);
  launch_in_ranges(on, "longest way", cloud.owned, [=] MEANFREE_LAMBDA(Range points) {
    double most = 0;
#pragma omp simd reduction(max : most)
    for (Index i = points.begin; i < points.end; ++i) {
      const Point way = reach.cartesian(point_at(positions, i) - point_at(origins, i));
      const double square = per_area * dot(way, way);
      most = std::max(most, square < 1e30 ? square : 1e30);
    }
    longest.atomic_max(0, static_cast<float>(most));
  });
}

template <class On, class Real>
void list_owned_points(On& on, const Cloud<Real>& cloud, Buffer<Index>& index_buffer) {
  const Index owned = cloud.owned;
  const View<On, const Members<std::int32_t>> points(cloud.points);
  Buffer<std::int32_t> start_buffer(on, "owned points before a cluster", cloud.clusters);
  const View<On, std::int32_t> starts(start_buffer);
  launch(on, "count owned points", cloud.clusters, [=] MEANFREE_LAMBDA(Index cluster) {
    std::int32_t count = 0;
    for (const std::int32_t point : points[cluster]) count += point < owned ? 1 : 0;
    starts[cluster] = count;
  });
  exclusive_scan(start_buffer, cloud.clusters);
  const View<On, Index> indices(index_buffer);
  launch(on, "order of the points", cloud.clusters, [=] MEANFREE_LAMBDA(Index cluster) {
    Index next = starts.get(cluster);
    for (const std::int32_t point : points[cluster]) {
      if (point < owned) indices[next++] = point;
    }
  });
  on.wait();
}

MEANFREE_INSTANTIATE(sort_cloud, float);
MEANFREE_INSTANTIATE(sort_cloud, double);
MEANFREE_INSTANTIATE(place_points, float);
MEANFREE_INSTANTIATE(place_points, double);
MEANFREE_INSTANTIATE(measure_ways, float);
MEANFREE_INSTANTIATE(measure_ways, double);
MEANFREE_INSTANTIATE(list_owned_points, float);
MEANFREE_INSTANTIATE(list_owned_points, double);

}  // namespace meanfree::pairs
