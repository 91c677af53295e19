#include "meanfree/grid/row_exchange.hpp"

namespace meanfree {

RowExchange::RowExchange(const Partition& partition, const std::function<Index(Index row)>& bytes_of, Index piece_bytes)
    : ranks_(partition.ranks()) {
  const auto add = [&](std::vector<Ranks::Piece>& pieces, int other, int from, int to) {
    for_each_near(partition.grid(), partition.decomposition().box(from), partition.decomposition().box(to),
                  partition.halo(), [&](const CellBox& part) {
                    for_each_row(part, [&](const Cell& first) {
                      const Index row = partition.grid().row_of(first);
                      const Index bytes = bytes_of(row);
                      if (bytes == 0) return;
                      if (pieces.empty() || pieces.back().rank != other || pieces.back().bytes + bytes > piece_bytes) {
                        pieces.push_back({other, 0, {std::ssize(rows_), 0}});
                      }
                      rows_.push_back(row);
                      pieces.back().bytes += bytes;
                      pieces.back().items.end = std::ssize(rows_);
                    });
                  });
  };
  for (int other = 0; other < ranks_.count(); ++other) {
    if (other == ranks_.rank()) continue;
    add(sends_, other, ranks_.rank(), other);
    add(receives_, other, other, ranks_.rank());
  }
}

void RowExchange::run(const Packer& pack, const Packer& unpack) const {
  const auto by_piece = [&](const Packer& packer) {
    return [&](const Ranks::Piece& piece, std::byte* bytes) {
      packer(std::span(rows_).subspan(piece.items.begin, piece.items.size()), bytes);
    };
  };
  ranks_.stream(sends_, by_piece(pack), receives_, by_piece(unpack));
}

}  // namespace meanfree
