// See device/algorithms.hpp. Work is cut into chunks that do not depend on the number of threads.
#pragma once

#include <numeric>
#include <utility>

#include "meanfree/device/algorithms.hpp"
#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::cpu {

inline constexpr Index algorithm_chunk = 1 << 15;

/// Several running values let the compiler vectorise, and keep a sum's rounding small.
template <Reduction Kind, class T>
T reduce_chunk(const T* values, Index count) {
  constexpr Reducer<T> reducer{Kind};
  constexpr Index lanes = 64;
  std::array<T, lanes> running;
  running.fill(reducer.identity());
  Index i = 0;
  for (; i + lanes <= count; i += lanes) {
    for (Index lane = 0; lane < lanes; ++lane) running[lane] = reducer(running[lane], values[i + lane]);
  }
  for (; i < count; ++i) running[i % lanes] = reducer(running[i % lanes], values[i]);
  return std::accumulate(running.begin(), running.end(), reducer.identity(), reducer);
}

template <class T>
std::vector<T> reduce_chunks(const T* values, Index count, Reduction reduction) {
  const auto reduce = reduction == Reduction::sum   ? reduce_chunk<Reduction::sum, T>
                      : reduction == Reduction::min ? reduce_chunk<Reduction::min, T>
                                                    : reduce_chunk<Reduction::max, T>;
  std::vector<T> parts(divide_up(count, algorithm_chunk));
  parallel_ranges(count, algorithm_chunk, [&](Range chunk) {
    parts[chunk.begin / algorithm_chunk] = reduce(values + chunk.begin, chunk.size());
  });
  return parts;
}

template <class T>
T reduce(const T* values, Index count, Reduction reduction) {
  const std::vector<T> parts = reduce_chunks(values, count, reduction);
  return parts.size() == 1 ? parts[0] : reduce(parts.data(), std::ssize(parts), reduction);
}

template <class T>
T exclusive_scan(T* values, Index count) {
  std::vector<T> starts = reduce_chunks(values, count, Reduction::sum);
  T total = 0;
  for (T& start : starts) total += std::exchange(start, total);
  parallel_ranges(count, algorithm_chunk, [&](Range chunk) {
    T sum = starts[chunk.begin / algorithm_chunk];
    for (Index i = chunk.begin; i < chunk.end; ++i) sum += std::exchange(values[i], sum);
  });
  return total;
}

/// A radix sort from the lowest digit up. Each pass counts, scans and places.
template <class Key, class T>
void sort_by_key(Key* keys, T* values, Index count, int key_bits) {
  const auto spare_keys = std::make_unique_for_overwrite<Key[]>(count);
  const auto spare_values = std::make_unique_for_overwrite<T[]>(count);
  std::pair from{keys, values};
  std::pair to{spare_keys.get(), spare_values.get()};
  const Index chunk_size = std::max(algorithm_chunk / 4, divide_up(count, threads()));
  const Index chunks = divide_up(count, chunk_size);
  const int widest = static_cast<int>(divide_up(key_bits, divide_up(key_bits, 11)));
  for (int shift = 0; shift < key_bits; shift += widest) {
    const Index digits = Index{1} << std::min(widest, key_bits - shift);
    const auto digit_of = [shift, digits](Key key) { return static_cast<Index>(key >> shift) & (digits - 1); };
    std::vector<std::vector<Index>> places(chunks, std::vector<Index>(digits));
    parallel_ranges(count, chunk_size, [&](Range chunk) {
      Index* counts = places[chunk.begin / chunk_size].data();
      for (Index i = chunk.begin; i < chunk.end; ++i) ++counts[digit_of(from.first[i])];
    });
    for (Index digit = 0, placed = 0; digit < digits; ++digit) {
      for (std::vector<Index>& own : places) placed += std::exchange(own[digit], placed);
    }
    parallel_ranges(count, chunk_size, [&](Range chunk) {
      Index* next = places[chunk.begin / chunk_size].data();
      for (Index i = chunk.begin; i < chunk.end; ++i) {
        const Index place = next[digit_of(from.first[i])]++;
        to.first[place] = from.first[i];
        to.second[place] = from.second[i];
      }
    });
    std::swap(from, to);
  }
  if (from.first == keys) return;
  parallel_ranges(count, chunk_size, [&](Range chunk) {
    std::copy_n(from.first + chunk.begin, chunk.size(), keys + chunk.begin);
    std::copy_n(from.second + chunk.begin, chunk.size(), values + chunk.begin);
  });
}

}  // namespace meanfree::cpu
