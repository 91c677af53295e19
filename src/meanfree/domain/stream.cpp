// `Ranks::stream`.
#include <atomic>
#include <map>

#include "meanfree/domain/agreement.hpp"
#include "meanfree/domain/mailboxes.hpp"
#include "meanfree/domain/ranks.hpp"

namespace meanfree {
namespace {

/// A message with the tag `in_mailbox` + n says that the piece is in the sender's mailbox n. `taken` frees that.
enum Tag : std::uint8_t { in_message, taken, in_mailbox };

/// The pieces that pass one way between this rank and another.
struct Lane {
  bool sends;
  int mailbox = Mailboxes::per_rank;
  std::vector<const Ranks::Piece*> pieces;
  std::size_t done = 0;
  std::byte* buffer = nullptr;

  const Ranks::Piece& piece() const { return *pieces[done]; }
};

void add_lanes(std::vector<Lane>& lanes, std::span<const Ranks::Piece> pieces, bool sends) {
  std::map<int, std::size_t> lane_of;
  int mailboxes = 0;
  for (const Ranks::Piece& piece : pieces) {
    if (lane_of.try_emplace(piece.rank, lanes.size()).second) {
      lanes.push_back({sends});
      if (sends && Mailboxes::find(piece.rank, 0) != nullptr) lanes.back().mailbox = mailboxes++;
    }
    lanes[lane_of[piece.rank]].pieces.push_back(&piece);
  }
}

void give_buffers(std::vector<Lane>& lanes) {
  // Kept between calls, since fresh pages would cost more than the copies.
  static std::vector<std::vector<std::byte>> buffers;
  buffers.resize(std::max(buffers.size(), lanes.size()));
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const auto most = static_cast<std::size_t>(std::ranges::max(lanes[i].pieces, {}, &Ranks::Piece::bytes)->bytes);
    buffers[i].resize(std::max(buffers[i].size(), most));
    lanes[i].buffer = buffers[i].data();
  }
}

}  // namespace

void Ranks::stream(std::span<const Piece> sends, const Packer& pack, std::span<const Piece> receives,
                   const Packer& unpack) const {
  if (count_ == 1) return;
  std::vector<Lane> lanes;
  add_lanes(lanes, receives, false);
  add_lanes(lanes, sends, true);
  give_buffers(lanes);
  std::vector<MPI_Request> requests(lanes.size(), MPI_REQUEST_NULL);
  agree_on(Collective::stream);
  // A piece may come with any tag, so the answers go apart from them.
  static MPI_Comm answers = [] {
    MPI_Comm made = nullptr;
    MPI_Comm_dup(MPI_COMM_WORLD, &made);
    return made;
  }();

  // After an error the pieces still pass, since the other ranks wait for them.
  std::exception_ptr error;
  const auto attempt = [&](const Packer& packer, const Piece& piece, std::byte* bytes) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    try {
      if (!error) packer(piece, bytes);
    } catch (...) {
      error = std::current_exception();
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
  };
  const auto signal = [](int rank, int tag, MPI_Comm channel) {
    MPI_Request request = nullptr;
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, tag, channel, &request);
    MPI_Request_free(&request);
  };  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): with no buffer, there is nothing to wait for.
  const auto start = [&](const Lane& lane, MPI_Request* request) {
    const Piece& piece = lane.piece();
    const int bytes = static_cast<int>(piece.bytes);
    if (!lane.sends) {
      MPI_Irecv(lane.buffer, bytes, MPI_BYTE, piece.rank, MPI_ANY_TAG, MPI_COMM_WORLD, request);
    } else if (std::byte* mailbox = Mailboxes::find(rank_, lane.mailbox);
               mailbox != nullptr && bytes <= Mailboxes::bytes_each) {
      attempt(pack, piece, mailbox);
      signal(piece.rank, in_mailbox + lane.mailbox, MPI_COMM_WORLD);
      MPI_Irecv(nullptr, 0, MPI_BYTE, piece.rank, taken, answers, request);
    } else {
      attempt(pack, piece, lane.buffer);
      MPI_Isend(lane.buffer, bytes, MPI_BYTE, piece.rank, in_message, MPI_COMM_WORLD, request);
    }
  };

  for (std::size_t i = 0; i < lanes.size(); ++i) start(lanes[i], &requests[i]);
  for (std::size_t left = sends.size() + receives.size(); left > 0; --left) {
    int i = 0;
    MPI_Status status;
    MPI_Waitany(static_cast<int>(requests.size()), requests.data(), &i, &status);
    Lane& lane = lanes[i];
    if (!lane.sends && status.MPI_TAG == in_message) {
      attempt(unpack, lane.piece(), lane.buffer);
    } else if (!lane.sends) {
      attempt(unpack, lane.piece(), Mailboxes::find(lane.piece().rank, status.MPI_TAG - in_mailbox));
      signal(lane.piece().rank, taken, answers);
    }
    if (++lane.done < lane.pieces.size()) start(lane, &requests[i]);
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace meanfree
