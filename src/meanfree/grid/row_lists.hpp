#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// A short list for each row of a grid, all in one array. Lists that are all empty take no memory.
template <class T>
class RowLists {
 public:
  RowLists() = default;

  /// `items` are in the order of their rows, which `row_of(item)` gives.
  template <class RowOf>
  RowLists(Index rows, std::vector<T> items, const RowOf& row_of) {
    if (items.empty()) return;
    starts_.resize(rows + 1);
    for (const T& item : items) ++starts_[row_of(item) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_ = std::move(items);
  }

  /// For items that know their `row`.
  RowLists(Index rows, std::vector<T> items)
      : RowLists(rows, std::move(items), [](const T& item) { return item.row; }) {}

  /// Where the row's items are in `all()`.
  Range range(Index row) const { return starts_.empty() ? Range{} : Range{starts_[row], starts_[row + 1]}; }

  std::span<const T> operator[](Index row) const {
    const Range found = range(row);
    return all().subspan(found.begin, found.size());
  }

  std::span<const T> all() const { return items_; }
  Index size() const { return std::ssize(items_); }
  std::size_t bytes() const { return items_.size() * sizeof(T) + starts_.size() * sizeof(Index); }

 private:
  std::vector<T> items_;
  std::vector<Index> starts_;
};

}  // namespace meanfree
