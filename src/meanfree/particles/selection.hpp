#pragma once

#include "meanfree/device/buffer.hpp"

namespace meanfree {

/// Some particles of a set, by index. It is valid until their order changes.
struct Selection {
  explicit Selection(Device& device) : indices(device, "selection", 0) {}

  Buffer<Index> indices;
  Index count = 0;
};

/// Each i below `items`, or `from[i]`, as often as `counts[i]` says. It uses up the counts.
Selection expand(Buffer<Index>& counts, Index items, const Buffer<Index>* from = nullptr);

/// Those i below `items` whose `ids[i]` is among `wanted`.
Selection select_among(const Buffer<Index>& ids, Index items, std::vector<Index> wanted);

/// Those of the first `items` indices that are below `end`, in their order.
Selection select_below(const Buffer<Index>& indices, Index items, Index end);

}  // namespace meanfree
