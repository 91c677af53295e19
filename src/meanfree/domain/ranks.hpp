#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "meanfree/base/error.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// The processes of a run. Calls that involve the others are *collective*: every rank makes them, in one order.
///
/// Each such call begins by asking whether any rank has failed, and if so throws that rank's error. A rank that throws
/// gives its answer in `together`. So an error never leaves the others waiting.
class Ranks {
 public:
  /// This process alone, which needs no MPI. A `Launch` gives all of them.
  Ranks() = default;

  int rank() const { return rank_; }
  int count() const { return count_; }
  bool is_first() const { return rank_ == 0; }

  /// If `work` throws on any rank, this throws on all: the error of the lowest. Catch an error only around this.
  void together(const std::function<void()>& work) const;

  /// Replaces each value by what `Join` makes of those of all ranks, in any order.
  template <class T, class Join>
  void combine(std::span<T> values, Join /*stateless*/) const {
    static_assert(std::is_trivially_copyable_v<T>);
    combine_bytes(values.data(), values.size(), sizeof(T), [](const std::byte* from, std::byte* to) {
      // MPI's own buffers may not be aligned.
      std::array<T, 2> both;
      std::memcpy(&both[0], from, sizeof(T));
      std::memcpy(&both[1], to, sizeof(T));
      both[1] = Join{}(both[0], both[1]);
      std::memcpy(to, &both[1], sizeof(T));
    });
  }

  template <class T, class Join>
  T combined(T value, Join join) const {
    combine(std::span<T>(&value, 1), join);
    return value;
  }

  template <class T>
  T sum(T value) const {
    return combined(value, std::plus<T>());
  }

  template <class T>
  void sum_each(std::vector<T>& values) const {
    combine(std::span<T>(values), std::plus<T>());
  }

  /// The sum of the terms of all ranks, with the same bits however they are shared out.
  double sum_in_any_order(std::span<const double> terms) const;

  /// A NaN is passed on.
  template <class T>
  T max(T value) const {
    return combined(value, Extreme<false>());
  }

  template <class T>
  T min(T value) const {
    return combined(value, Extreme<true>());
  }

  bool any(bool condition) const { return max(condition ? 1 : 0) == 1; }

  /// This rank's part, if the ranks' `count` items follow each other.
  Range place(Index count) const;

  /// This rank's even part of `total` items. It is not collective.
  Range share(Index total) const;

  /// The lists of all ranks, one after another. For a few values.
  template <class T>
  std::vector<T> gather_to_all(const std::vector<T>& own) const {
    return from_bytes<T>(gather_bytes(std::as_bytes(std::span(own))));
  }

  /// The first rank's.
  template <class T>
  T broadcast(const T& value) const {
    return gather_to_all(std::vector<T>(is_first() ? 1 : 0, value))[0];
  }

  /// Sends `lists[r]` to rank r, and returns what has come, in the order of the ranks.
  template <class T>
  std::vector<T> exchange(const std::vector<std::vector<T>>& lists) const {
    std::vector<std::span<const std::byte>> parts;
    for (const std::vector<T>& list : lists) parts.push_back(std::as_bytes(std::span(list)));
    return from_bytes<T>(exchange_bytes(parts));
  }

  /// As `gather_to_all`, but the other ranks get nothing.
  template <class T>
  std::vector<T> gather_to_first(std::vector<T> own) const {
    if (count_ == 1) return own;
    std::vector<std::vector<T>> lists(count_);
    lists[0] = std::move(own);
    return exchange(lists);
  }

  /// Tells rank r `counts[r]`, and returns what each has told this one.
  std::vector<Index> exchange_counts(const std::vector<Index>& counts) const;

  /// One message to or from another rank, of under 2 GiB. The rest is for the caller to tell it by.
  struct Piece {
    int rank;
    Index bytes;
    Range items;
    std::size_t part = 0;
  };

  /// Appends pieces of about `most_bytes` for a range of items.
  static void add_pieces(std::vector<Piece>& pieces, int rank, Range items, Index item_bytes, std::size_t part = 0,
                         Index most_bytes = 16 << 20);

  /// Passes pieces, which both sides list alike and in one order. Only one for each rank and way is held at a time:
  /// `pack` fills it just before it leaves, and `unpack` gets it as it arrives.
  using Packer = std::function<void(const Piece& piece, std::byte* bytes)>;
  void stream(std::span<const Piece> sends, const Packer& pack, std::span<const Piece> receives,
              const Packer& unpack) const;

 private:
  friend class Launch;

  template <bool Lesser>
  struct Extreme {
    template <class T>
    T operator()(T a, T b) const {
      return (Lesser ? b < a : b > a) || b != b ? b : a;  // NOLINT(misc-redundant-expression)
    }
  };

  template <class T>
  static std::vector<T> from_bytes(const std::vector<std::byte>& bytes) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(values.data()));
    return values;
  }

  void combine_bytes(void* values, std::size_t count, std::size_t size,
                     void (*join)(const std::byte* from, std::byte* to)) const;
  std::vector<std::byte> gather_bytes(std::span<const std::byte> own) const;
  std::vector<std::byte> exchange_bytes(std::span<const std::span<const std::byte>> parts) const;

  int rank_ = 0;
  int count_ = 1;
};

}  // namespace meanfree
