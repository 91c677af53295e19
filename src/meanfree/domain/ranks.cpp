#include "meanfree/domain/ranks.hpp"

#include <mpi.h>

#include <map>
#include <numeric>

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

/// The pieces that pass one way between this rank and another.
struct Lane {
  bool sends;
  std::vector<const Ranks::Piece*> pieces;
  std::size_t done = 0;
};

void add_lanes(std::vector<Lane>& lanes, std::span<const Ranks::Piece> pieces, bool sends) {
  std::map<int, std::size_t> lane_of;
  for (const Ranks::Piece& piece : pieces) {
    if (lane_of.try_emplace(piece.rank, lanes.size()).second) lanes.push_back({sends});
    lanes[lane_of[piece.rank]].pieces.push_back(&piece);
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
  const int size = static_cast<int>(own.size());
  agree_on(Collective::gather);
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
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
      sends, [&](const Piece& piece, std::byte* to) { std::copy_n(&parts[piece.rank][piece.items.begin], piece.bytes, to); },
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

void Ranks::stream(std::span<const Piece> sends, const Packer& pack, std::span<const Piece> receives,
                   const Packer& unpack) const {
  if (count_ == 1) return;
  std::vector<Lane> lanes;
  add_lanes(lanes, receives, false);
  add_lanes(lanes, sends, true);
  // Kept between calls, since fresh pages would cost more than the copies.
  static std::vector<std::vector<std::byte>> buffers;
  buffers.resize(std::max(buffers.size(), lanes.size()));
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const auto most = static_cast<std::size_t>(std::ranges::max(lanes[i].pieces, {}, &Piece::bytes)->bytes);
    buffers[i].resize(std::max(buffers[i].size(), most));
  }
  std::vector<MPI_Request> requests(lanes.size(), MPI_REQUEST_NULL);
  agree_on(Collective::stream);

  // After an error the pieces still pass, since the other ranks wait for them.
  std::exception_ptr error;
  const auto attempt = [&](const Packer& packer, std::size_t i) {
    try {
      if (!error) packer(*lanes[i].pieces[lanes[i].done], buffers[i].data());
    } catch (...) {
      error = std::current_exception();
    }
  };
  const auto start = [&](std::size_t i) {
    const Piece& piece = *lanes[i].pieces[lanes[i].done];
    const int bytes = static_cast<int>(piece.bytes);
    if (lanes[i].sends) {
      attempt(pack, i);
      MPI_Isend(buffers[i].data(), bytes, MPI_BYTE, piece.rank, 0, MPI_COMM_WORLD, &requests[i]);
    } else {
      MPI_Irecv(buffers[i].data(), bytes, MPI_BYTE, piece.rank, 0, MPI_COMM_WORLD, &requests[i]);
    }
  };
  for (std::size_t i = 0; i < lanes.size(); ++i) start(i);
  for (std::size_t left = sends.size() + receives.size(); left > 0; --left) {
    int i = 0;
    MPI_Waitany(static_cast<int>(requests.size()), requests.data(), &i, MPI_STATUS_IGNORE);
    if (!lanes[i].sends) attempt(unpack, i);
    if (++lanes[i].done < lanes[i].pieces.size()) start(i);
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace meanfree
