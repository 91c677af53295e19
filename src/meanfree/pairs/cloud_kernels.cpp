#include <bit>
#include <cstring>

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

/// A CPU takes some clusters at a time, as one row of numbers that it compares in its vectors.
template <class On, class Real, bool IsTilted>
struct PlacePoints {
  static constexpr Index at_once = On::kind == DeviceKind::cpu ? 32 : 1;
  static constexpr int per_cluster = 3 * cluster_size;
  using Row = std::array<Coordinate<Real>, at_once * per_cluster>;

  std::array<Point, 3> axes;  ///< In `unit_of`.
  double far;                 ///< A filler lies this far along z from the first member.
  View<On, const double> positions;
  View<On, const Members<std::int32_t>> points;
  View<On, Places<Real>> places;
  View<On, float> longest;

  MEANFREE_INLINE void operator()(Range clusters) const {
    Real most = 0;
    for (Index first = clusters.begin; first < clusters.end; first += at_once) {
      const Index count = std::min(clusters.end - first, Index{at_once});
      Row now;
      Row before;
      for (Index n = 0; n < count; ++n) {
        // Ghosts may lie in a far core's cache.
        if (first + n + at_once < clusters.end) prefetch(first + n + at_once);
        const Places<Real> own = places.get(first + n);
        std::memcpy(&before[n * per_cluster], &own, sizeof(own));
        locate(points[first + n], &now[n * per_cluster]);
      }
      most = max(most, longest_square(now, before, count * per_cluster));
      for (Index n = 0; n < count; ++n) {
        Places<Real> own;
        std::memcpy(static_cast<void*>(&own), &now[n * per_cluster], sizeof(own));
        places.set(first + n, own);
      }
    }
    longest.atomic_max(0, static_cast<float>(most));
  }

  MEANFREE_INLINE void prefetch(Index cluster) const {
    places.prefetch(cluster);
    for (const Index point : points[cluster]) positions.prefetch(3 * point);
  }

  MEANFREE_INLINE void locate(const Members<std::int32_t>& members, Coordinate<Real>* to) const {
    unroll<0, cluster_size>([&](auto n) {
      const bool is_filler = members[n] == Cloud<Real>::filler;
      const Point given = point_at(positions, is_filler ? members[0] : members[n]);
      for (int a = 0; a < 3; ++a) {
        const double own =
            IsTilted ? given[0] * axes[0][a] + given[1] * axes[1][a] + given[2] * axes[2][a] : given[a] * axes[a][a];
        to[a * cluster_size + n] = to_coordinate<Real>(a == 2 && is_filler ? own + far : own);
      }
    });
  }

  /// It also adds up steps of two points along different axes, which may only make it a little too long.
  MEANFREE_INLINE static Real longest_square(const Row& now, const Row& before, Index count) {
    // As bits, so that the compiler may reorder the search, and NaN is the largest.
    std::uint32_t most = 0;
    for (Index n = 0; n < count - 2 * cluster_size; ++n) {
      const auto step = [&](int a) { return difference(now[n + a * cluster_size], before[n + a * cluster_size]); };
      const auto bits =
          std::bit_cast<std::uint32_t>(static_cast<float>(squared_length<Real>({step(0), step(1), step(2)})));
      most = most > bits ? most : bits;
    }
    return min(std::bit_cast<float>(most), 1e30F);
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
