#include "meanfree/pairs/sum.hpp"
#include "meanfree/sph/kernels.hpp"

namespace meanfree::sph {

template <class On, class Sums>
struct Keep {
  View<On, Sums> results;

  MEANFREE_INLINE void operator()(Index i, const Sums& sums) const { results.set(i, sums); }
};

template <class On, class Law, class Sums>
void sum_into(On& on, const pairs::List<float>& list, const Law& law, Buffer<Sums>& results) {
  reserve(results, list.centres.owned);
  pairs::sum_pairs(on, "sample", list, law, Keep<On, Sums>{results});
}

template <class On>
void sample_liquid(On& on, const pairs::List<float>& list, const Constants& constants, Buffer<Sampled>& results) {
  sum_into(on, list, Sample{constants}, results);
}

template <class On>
void sample_walls(On& on, const pairs::List<float>& list, const Constants& constants,
                  Buffer<std::array<float, 4>>& results) {
  if (&list.centres == &list.others) return sum_into(on, list, WallSample<true>{constants}, results);
  sum_into(on, list, WallSample<false>{constants}, results);
}

template <class On>
void find_pushes(On& on, const pairs::List<float>& list, const WallLoad& law, Buffer<std::array<float, 6>>& results) {
  sum_into(on, list, law, results);
}

MEANFREE_INSTANTIATE(sample_liquid);
MEANFREE_INSTANTIATE(sample_walls);
MEANFREE_INSTANTIATE(find_pushes);

}  // namespace meanfree::sph
