#include "meanfree/device/block_loops.hpp"
#include "meanfree/md/kernels.hpp"
#include "meanfree/pairs/cloud_view.hpp"

namespace meanfree::md {

template <class On>
struct CountPairs {
  static constexpr Index clusters_per_block = On::kind == DeviceKind::cpu ? 32 : 256;

  pairs::CloudView<On, double> cloud;
  Index clusters;
  double lower;
  double upper;
  View<On, Index> bins;

  MEANFREE_KERNEL void operator()(Block<On>& block) const {
    const auto own_bins = shared<Index>(block, "bins", bins.size());
    for_each_in(block, Range{0, bins.size()}, [&](Index bin) { own_bins.set(bin, 0); });
    block.barrier();
    const Index first = block.index() * clusters_per_block;
    const double per_length = static_cast<double>(bins.size()) / (upper - lower);
    for_each_in(block, Range{first, std::min(first + clusters_per_block, clusters)}, [&](Index cluster) {
      const Range members = cloud.cluster(cluster);
      cloud.for_each_stretch_near(cloud, cluster, upper, [&](Range slots) {
        for (Index member = members.begin; member < members.end; ++member) {
          const Index own = cloud.members[member];
          for (Index slot = slots.begin; slot < slots.end; ++slot) {
            const double square = pairs::squared_length(pairs::differences(cloud.places[own], cloud.places[slot]));
            if (square >= upper * upper || square < lower * lower || slot == own) continue;
            add_in_block<On>(own_bins,
                             std::min(static_cast<Index>((std::sqrt(square) - lower) * per_length), bins.size() - 1),
                             Index{1});
          }
        }
      });
    });
    block.barrier();
    for_each_in(block, Range{0, bins.size()}, [&](Index bin) { bins.atomic_add(bin, own_bins.get(bin)); });
  }
};

template <class On>
void count_pairs(On& on, const pairs::Cloud<double>& cloud, double lower, double upper, Buffer<Index>& bins) {
  launch(on, "count pairs",
         Blocks{divide_up(cloud.clusters, CountPairs<On>::clusters_per_block), loop_threads(On::kind),
                shared_bytes_of<Index>(bins.size())},
         CountPairs<On>{pairs::CloudView<On, double>(cloud), cloud.clusters, lower, upper, bins});
}

MEANFREE_INSTANTIATE(count_pairs);

}  // namespace meanfree::md
