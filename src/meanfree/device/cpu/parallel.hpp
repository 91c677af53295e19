#pragma once

#include <atomic>
#include <exception>
#include <vector>

#include "meanfree/base/vec.hpp"
#include "meanfree/device/cpu/machine.hpp"

namespace meanfree::cpu {

/// Calls `body(i)` for each i below `count`, on all threads. Of the exceptions, the one from the lowest i is
/// passed on, so that an error does not depend on the number of threads.
template <class Body>
void parallel_for(Index count, const Body& body) {
  // A nested team would number its threads from 0 again, and so share their workspaces.
  if (count <= 1 || in_parallel()) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  std::exception_ptr error;
  Index failed = count;
  // A thread starts with the task of its own number, so with one task each it finds its data in its own cache.
  std::atomic<Index> taken = 0;
#pragma omp parallel
  for (Index i = thread_number(); i < count; i = team_size() + taken.fetch_add(1, std::memory_order_relaxed)) {
    try {
      body(i);
    } catch (...) {
#pragma omp critical(meanfree_first_error)
      if (i < failed) {
        failed = i;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

/// Calls `body(range)` on all threads, for ranges of `size` that together cover 0 to `count`.
template <class Body>
void parallel_ranges(Index count, Index size, const Body& body) {
  parallel_for(divide_up(count, size), [&](Index i) { body(Range{i * size, std::min(count, (i + 1) * size)}); });
}

/// As `parallel_ranges`, with `body(range, results)` appending to a vector. Returns all results in order.
template <class T, class Body>
std::vector<T> parallel_collect(Index count, Index size, const Body& body) {
  std::vector<std::vector<T>> parts(divide_up(count, size));
  parallel_ranges(count, size, [&](Range range) { body(range, parts[range.begin / size]); });
  std::size_t total = 0;
  for (const auto& part : parts) total += part.size();
  std::vector<T> all;
  all.reserve(total);
  for (auto& part : parts) {
    all.insert(all.end(), part.begin(), part.end());
    part = std::vector<T>();
  }
  return all;
}

}  // namespace meanfree::cpu
