#pragma once

#include <atomic>
#include <exception>
#include <vector>

#include "meanfree/base/vec.hpp"
#include "meanfree/device/cpu/machine.hpp"

namespace meanfree::cpu {

/// In which order threads take tasks.
enum class Taking : std::uint8_t {
  in_order,
  /// Each starts on its own share, and then helps the others. In loops over the same arrays, it so finds most of its
  /// data in its own cache.
  by_shares
};

/// Calls `body(i)` for each i below `count`, on all threads. Of the exceptions, the one from the lowest i is
/// passed on, so that an error does not depend on the number of threads.
template <class Body>
void parallel_for(Index count, const Body& body, Taking taking = Taking::in_order) {
  // A nested team would number its threads from 0 again, and so share their workspaces.
  if (count <= 1 || in_parallel()) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  struct alignas(64) Share {
    std::atomic<Index> taken = 0;
  };
  const Index sharers = taking == Taking::by_shares ? threads() : 1;
  std::vector<Share> shares(sharers);
  std::exception_ptr error;
  Index failed = count;
#pragma omp parallel
  for (Index turn = 0; turn < sharers; ++turn) {
    const Index share = (thread_number() + turn) % sharers;
    const auto next = [&] {
      return share * count / sharers + shares[share].taken.fetch_add(1, std::memory_order_relaxed);
    };
    for (Index i = next(); i < (share + 1) * count / sharers; i = next()) {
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
