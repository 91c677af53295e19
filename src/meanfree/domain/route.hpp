#pragma once

#include <optional>

#include "meanfree/domain/column.hpp"
#include "meanfree/domain/ranks.hpp"

namespace meanfree {

/// Carries chosen items of columns to other ranks, or to this one, and can carry values back. It serves halos, ghosts
/// and migration alike. Items are packed on the device, and pass between ranks through the host. All is collective.
class Route {
 public:
  Route(Device& device, const Ranks& ranks);

  /// Once `sources` is set: rank r gets the next `counts[r]` of them.
  void connect(const std::vector<Index>& counts);

  Index arrivals() const { return arriving_.back(); }

  /// Puts the arrivals, which come in the order of their ranks, at these places instead of one after another.
  void set_targets(const std::vector<Index>& targets);

  struct Leg {
    Column* from;
    Column* to;
    const Column* added = nullptr;  ///< To each item that leaves, in the order of `sources`.
  };

  /// Without targets, the arrivals go from `first` on. There must be room for them.
  void forward(std::span<const Leg> legs, Index first = 0);

  /// Joins what stands in the arrivals' places into their sources, in a fixed order.
  void backward(Column& column, Reduction reduction, Index first = 0);

  Buffer<Index> sources;

 private:
  /// A column, and where the items for or from each rank start in it.
  struct End {
    Column* column;
    Index first;
  };

  void pass(std::span<const End> from, const std::vector<Index>& leaving, std::span<const End> to,
            const std::vector<Index>& arriving) const;

  Ranks ranks_;
  std::vector<Index> leaving_;  ///< Where each rank's start among the sources, and then their end.
  std::vector<Index> arriving_;
  std::optional<Buffer<Index>> targets_;
  Buffer<std::uint64_t> sorted_sources_;  ///< These two are made for the first way back.
  Buffer<Index> sorted_places_;
  bool is_sorted_ = false;
  SpareColumns outboxes_;
  SpareColumns inboxes_;
};

}  // namespace meanfree
