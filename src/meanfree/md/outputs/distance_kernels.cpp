#include "meanfree/device/block_loops.hpp"
#include "meanfree/md/kernels.hpp"
#include "meanfree/pairs/cloud_view.hpp"

namespace meanfree::md {

template <class On>
struct CountPairs {
  static constexpr Index clusters_per_block = On::kind == DeviceKind::cpu ? 128 : 256;

  pairs::CloudView<On, double> cloud;
  View<On, const pairs::Members<std::int32_t>> points;
  Index owned;
  double lower;
  double upper;
  View<On, Index> bins;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const auto own_bins = shared<Index>(block, "bins", bins.size());
    for_each_in(block, Range{0, bins.size()}, [&](Index bin) { own_bins.set(bin, 0); });
    block.barrier();
    const Index first = block.index() * clusters_per_block;
    const double per_length = static_cast<double>(bins.size()) / (upper - lower);
    for_each_in(block, Range{first, std::min(first + clusters_per_block, cloud.clusters)}, [&](Index cluster) {
      if (!cloud.is_active(cluster)) return;
      cloud.for_each_stretch_near(cloud.keys[cluster], [&](Range others) {
        for (Index other = others.begin; other < others.end; ++other) {
          for_each_distance(cluster, other, [&](double distance) {
            const Index bin = std::min(static_cast<Index>((distance - lower) * per_length), bins.size() - 1);
            add_in_block<On>(own_bins, bin, Index{1});
          });
        }
      });
    });
    block.barrier();
    for_each_in(block, Range{0, bins.size()}, [&](Index bin) { bins.atomic_add(bin, own_bins.get(bin)); });
  }

  template <class Visit>
  MEANFREE_INLINE void for_each_distance(Index cluster, Index other, const Visit& visit) const {
    for (int n = 0; n < pairs::cluster_size * pairs::cluster_size; ++n) {
      const int i = n / pairs::cluster_size;
      const int j = n % pairs::cluster_size;
      const double square = pairs::squared_length(
          pairs::differences(pairs::of_member(cloud.places[cluster], i), pairs::of_member(cloud.places[other], j)));
      if (square >= upper * upper || square < lower * lower || points[cluster][i] >= owned) continue;
      if (cluster != other || i != j) visit(std::sqrt(square));
    }
  }
};

template <class On>
void count_pairs(On& on, const pairs::Cloud<double>& cloud, double lower, double upper, Buffer<Index>& bins) {
  launch(on, "count pairs",
         Blocks{divide_up(cloud.clusters, CountPairs<On>::clusters_per_block), loop_threads(On::kind),
                shared_bytes_of<Index>(bins.size())},
         CountPairs<On>{pairs::CloudView<On, double>(cloud), cloud.points, cloud.owned, lower, upper, bins});
}

MEANFREE_INSTANTIATE(count_pairs);

}  // namespace meanfree::md
