#include "meanfree/domain/ranks.hpp"

#include <mpi.h>

#include <numeric>

#include "meanfree/base/exact_sum.hpp"
#include "meanfree/domain/agreement.hpp"

namespace meanfree {
namespace {

/// MPI passes no context to an operation, and one is made at a time.
struct Joining {
  void (*join)(const std::byte* from, std::byte* to);
  std::size_t size;
} joining;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature.
void join_all(void* from, void* to, int* count, MPI_Datatype* /*type*/) {
  for (std::size_t at = 0; at < *count * joining.size; at += joining.size) {
    joining.join(static_cast<std::byte*>(from) + at, static_cast<std::byte*>(to) + at);
  }
}

}  // namespace

void Ranks::together(const std::function<void()>& work) const {
  if (count_ == 1) return work();
  agree_on(Collective::enter);
  try {
    work();
  } catch (...) {
    share_error(std::current_exception());
  }
  agree_on(Collective::leave);
}

void Ranks::combine_bytes(void* values, std::size_t count, std::size_t size,
                          void (*join)(const std::byte* from, std::byte* to)) const {
  if (count_ == 1) return;
  agree_on(Collective::combine, static_cast<Index>(count * size));
  static MPI_Op operation = [] {
    MPI_Op made = nullptr;
    MPI_Op_create(join_all, 1, &made);
    return made;
  }();
  MPI_Datatype type = nullptr;
  MPI_Type_contiguous(static_cast<int>(size), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  joining = {join, size};
  if (count > 0) MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), type, operation, MPI_COMM_WORLD);
  MPI_Type_free(&type);
}

double Ranks::sum_in_any_order(std::span<const double> terms) const {
  double largest = 0;
  for (const double term : terms) largest = Extreme<false>()(largest, std::abs(term));
  largest = max(largest);
  if (!std::isfinite(largest) || largest == 0) return largest;
  // Fixed point has its digits around 1.
  const int exponent = std::ilogb(largest);
  ExactSum own;
  for (const double term : terms) own += std::ldexp(term, -exponent);
  return std::ldexp(sum(own).value(), exponent);
}

Range Ranks::place(Index count) const {
  const std::vector<Index> counts = gather_to_all(std::vector{count});
  const Index before = std::reduce(counts.begin(), counts.begin() + rank_);
  return {before, before + count};
}

Range Ranks::share(Index total) const {
  const auto start = [&](Index rank) { return total / count_ * rank + std::min(rank, total % count_); };
  return {start(rank_), start(rank_ + 1)};
}

std::vector<std::byte> Ranks::gather_bytes(std::span<const std::byte> own) const {
  if (count_ == 1) return {own.begin(), own.end()};
  std::vector<int> sizes(count_);
  std::vector<int> starts(count_);
  const int size = static_cast<int>(std::min<std::size_t>(own.size(), std::numeric_limits<int>::max()));
  agree_on(Collective::gather);
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  if (std::reduce(sizes.begin(), sizes.end(), Index{0}) >= std::numeric_limits<int>::max()) {
    throw RunError("the ranks cannot gather over 2 GiB to all of them");
  }
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::vector<std::byte> all(starts.back() + sizes.back());
  agree_on(Collective::gather);
  MPI_Allgatherv(own.data(), size, MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE, MPI_COMM_WORLD);
  return all;
}

std::vector<Index> Ranks::exchange_counts(const std::vector<Index>& counts) const {
  if (count_ == 1) return counts;
  std::vector<Index> told(count_);
  agree_on(Collective::counts);
  MPI_Alltoall(counts.data(), 1, MPI_INT64_T, told.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
  return told;
}

std::vector<std::byte> Ranks::exchange_bytes(std::span<const std::span<const std::byte>> parts) const {
  std::vector<Index> sizes;
  for (const std::span<const std::byte>& part : parts) sizes.push_back(std::ssize(part));
  const std::vector<Index> coming = exchange_counts(sizes);
  std::vector<std::byte> all(std::reduce(coming.begin(), coming.end()));
  std::vector<Piece> sends;
  std::vector<Piece> receives;
  Index start = 0;
  for (int rank = 0; rank < count_; start += coming[rank++]) {
    if (rank == rank_) {
      std::ranges::copy(parts[rank], all.begin() + start);
      continue;
    }
    add_pieces(sends, rank, {0, sizes[rank]}, 1);
    add_pieces(receives, rank, {start, start + coming[rank]}, 1);
  }
  stream(
      sends,
      [&](const Piece& piece, std::byte* to) { std::copy_n(&parts[piece.rank][piece.items.begin], piece.bytes, to); },
      receives, [&](const Piece& piece, std::byte* from) { std::copy_n(from, piece.bytes, &all[piece.items.begin]); });
  return all;
}

void Ranks::add_pieces(std::vector<Piece>& pieces, int rank, Range items, Index item_bytes, std::size_t part,
                       Index most_bytes) {
  const Index at_once = divide_up(most_bytes, item_bytes);
  for (Index first = items.begin; first < items.end; first += at_once) {
    const Range some = Range{first, first + at_once}.clipped(items);
    pieces.push_back({rank, some.size() * item_bytes, some, part});
  }
}

}  // namespace meanfree
