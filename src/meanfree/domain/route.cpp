#include "meanfree/domain/route.hpp"

#include <bit>
#include <numeric>

namespace meanfree {

Route::Route(Device& device, const Ranks& ranks)
    : sources(device, "sources", 0),
      ranks_(ranks),
      leaving_(ranks.count() + 1),
      arriving_(ranks.count() + 1),
      sorted_sources_(device, "sorted sources", 0),
      sorted_places_(device, "places of the sorted sources", 0) {}

void Route::connect(const std::vector<Index>& counts) {
  const std::vector<Index> coming = ranks_.exchange_counts(counts);
  std::partial_sum(counts.begin(), counts.end(), leaving_.begin() + 1);
  std::partial_sum(coming.begin(), coming.end(), arriving_.begin() + 1);
  is_sorted_ = false;
}

void Route::set_targets(const std::vector<Index>& targets) { targets_.emplace(sources.device(), "targets", targets); }

void Route::forward(std::span<const Leg> legs, Index first) {
  if (ranks_.count() == 1 && !targets_) {
    for (const Leg& leg : legs) gather(*leg.to, *leg.from, sources, arrivals(), leg.added, first);
    return;
  }
  std::vector<End> from;
  std::vector<End> to;
  for (const Leg& leg : legs) {
    from.push_back({&outboxes_.like(*leg.from, leaving_.back(), from.size()), 0});
    to.push_back(targets_ ? End{&inboxes_.like(*leg.to, arrivals(), to.size()), 0} : End{leg.to, first});
    gather(*from.back().column, *leg.from, sources, leaving_.back(), leg.added);
  }
  pass(from, leaving_, to, arriving_);
  for (std::size_t i = 0; targets_ && i < legs.size(); ++i) scatter(*legs[i].to, *targets_, *to[i].column, arrivals());
}

void Route::backward(Column& column, Reduction reduction, Index first) {
  const Index count = leaving_.back();
  if (!is_sorted_) {
    as_keys(sorted_sources_, sources, count);
    number_from_zero(sorted_places_, count);
    const std::uint64_t largest = reduce(sorted_sources_, count, Reduction::max);
    sort_by_key(sorted_sources_, sorted_places_, count, static_cast<int>(std::bit_width(largest)));
    is_sorted_ = true;
  }
  const End from = targets_ ? End{&inboxes_.like(column, arrivals()), 0} : End{&column, first};
  const End to{&outboxes_.like(column, count), 0};
  if (targets_) gather(*from.column, column, *targets_, arrivals());
  pass({&from, 1}, arriving_, {&to, 1}, leaving_);
  reduce_into(column, sorted_sources_, *to.column, sorted_places_, count, reduction);
}

void Route::pass(std::span<const End> from, const std::vector<Index>& leaving, std::span<const End> to,
                 const std::vector<Index>& arriving) const {
  const auto part = [](const End& end, const std::vector<Index>& starts, int rank) {
    return Range{end.first + starts[rank], end.first + starts[rank + 1]};
  };
  std::vector<Ranks::Piece> sends;
  std::vector<Ranks::Piece> receives;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Index item_bytes = from[i].column->item_bytes();
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (rank == ranks_.rank()) {
        to[i].column->copy(part(to[i], arriving, rank).begin, *from[i].column, part(from[i], leaving, rank));
        continue;
      }
      Ranks::add_pieces(sends, rank, part(from[i], leaving, rank), item_bytes, i);
      Ranks::add_pieces(receives, rank, part(to[i], arriving, rank), item_bytes, i);
    }
  }
  ranks_.stream(
      sends, [&](const Ranks::Piece& piece, std::byte* bytes) { from[piece.part].column->read(piece.items, bytes); },
      receives, [&](const Ranks::Piece& piece, std::byte* bytes) { to[piece.part].column->write(piece.items, bytes); });
}

}  // namespace meanfree
