#pragma once

#include "meanfree/grid/partition.hpp"

namespace meanfree {

/// Brings a record of each halo row from its owner. Both know the record's size.
class RowExchange {
 public:
  /// Gets the records of some rows, one after another.
  using Packer = std::function<void(std::span<const Index> rows, std::byte* records)>;

  /// It passes about `piece_bytes` at a time.
  RowExchange(const Partition& partition, const std::function<Index(Index row)>& bytes_of,
              Index piece_bytes = 16 << 20);

  /// Collective.
  void run(const Packer& pack, const Packer& unpack) const;

 private:
  Ranks ranks_;
  std::vector<Index> rows_;
  std::vector<Ranks::Piece> sends_;
  std::vector<Ranks::Piece> receives_;
};

}  // namespace meanfree
