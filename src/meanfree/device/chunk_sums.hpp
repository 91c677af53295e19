#pragma once

#include "meanfree/device/bind.hpp"
#include "meanfree/device/binned_sums.hpp"

namespace meanfree {

/// The kernel that fills a `BinnedSums`. `term.add(sum, item, argument)` adds an item's N numbers to `sum`, and
/// `term.slot(argument)` says where the results go. The last `Largest` numbers are not summed: the largest is kept.
template <class On, class T, int N, int Largest, class Term>
struct ChunkSums {
  using Int = Scalar<On, Index>;
  using Sum = std::array<Scalar<On, T>, N>;

  Term term;
  View<On, const std::array<Index, 2>> chunks;
  View<On, std::array<T, N>> sums;

  template <class Argument>
  MEANFREE_KERNEL void operator()(Block<On>& block, const Argument& argument) const {
    const auto partial = shared<std::array<T, N>>(block, "partial", block.threads());
    const auto items = named("first_item item_end", chunks.get(block.index()));
    block.for_each_thread([&](Int thread) {
      Sum sum;
      unroll<0, N>([&](auto k) { sum[k] = T{0}; });
      repeat(items[0] + thread, items[1], Int(block.threads()), [&](Int item) { term.add(sum, item, argument); }, sum);
      partial.set(thread, named("sum", sum));
    });
    comment<On>("Halve the number of partial sums until one is left.");
    for (Index half = block.threads() / 2; half > 0; half /= 2) {
      block.barrier();
      block.for_each_thread([&](Int thread) {
        when(thread < half, [&] {
          const Sum sum = joined(partial.get(thread), partial.get(thread + half));
          if (half > 1) return partial.set(thread, sum);
          sums.set(term.slot(argument) * chunks.size() + block.index(), sum);
        });
      });
    }
  }

  MEANFREE_INLINE static Sum joined(Sum a, const Sum& b) {
    unroll<0, N - Largest>([&](auto k) { a[k] = a[k] + b[k]; });
    unroll<N - Largest, N>([&](auto k) { a[k] = max(a[k], b[k]); });
    return a;
  }
};

/// Launch it with `sums.count()`.
template <class Argument, int Largest = 0, class On, class T, int N, class Term>
BoundKernel<Argument> bind_sums(On& on, const std::string& label, BinnedSums<T, N>& sums, const Term& term) {
  return bind_block_kernel<Argument>(on, label, sums.threads(), shared_bytes_of<std::array<T, N>>(sums.threads()),
                                     ChunkSums<On, T, N, Largest, Term>{term, sums.chunks, sums.sums});
}

}  // namespace meanfree
