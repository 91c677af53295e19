#include "meanfree/particles/tiled/pool.hpp"

#include "meanfree/device/back_ends.hpp"

namespace meanfree::tiled {
namespace {

constexpr std::array<const char*, number_count> number_names = {"cell",       "offset x",   "offset y",   "offset z",
                                                                "momentum x", "momentum y", "momentum z", "weight"};

/// With `1 / spare` more, and enough for the chance changes of a small count.
Index room_for(Index count, Index spare) { return count == 0 ? 0 : round_up(count + count / spare + 16, alignment); }

template <class T>
void carry_out(const Buffer<Move>& moves, const Buffer<T>& from, Buffer<T>& to) {
  visit_back_end(to.device(), [&](auto& on) { move_segments(on, moves, from, to); });
}

}  // namespace

template <class Real>
Pool<Real>::Pool(Device& device, Index bins)
    : ids(device, "id", 0), segments(bins), segments_on_device(device, "segments", segments), rooms_(bins) {
  for (const char* name : number_names) numbers.emplace_back(device, name, 0);
}

template <class Real>
void Pool<Real>::make_room(std::span<const Index> counts) {
  Index needed = 0;
  for (std::size_t bin = 0; bin < segments.size(); ++bin)
    needed += counts[bin] > rooms_[bin] ? room_for(counts[bin], 2) : 0;
  if (needed == 0) return;
  if (end_ + needed + alignment > ids.size()) return close_up(counts);

  std::vector<Move> moves;
  for (std::size_t bin = 0; bin < segments.size(); ++bin) {
    if (counts[bin] <= rooms_[bin]) continue;
    moves.push_back({std::exchange(segments[bin].first, end_), end_, segments[bin].count});
    end_ += rooms_[bin] = room_for(counts[bin], 2);
  }
  const Buffer<Move> on_device(ids.device(), "moves", moves);
  for (Buffer<Real>& column : numbers) carry_out(on_device, column, column);
  carry_out(on_device, ids, ids);
}

template <class Real>
void Pool<Real>::close_up(std::span<const Index> counts) {
  std::vector<Move> moves;
  end_ = 0;
  for (std::size_t bin = 0; bin < segments.size(); ++bin) {
    Segment& segment = segments[bin];
    if (segment.count > 0) moves.push_back({segment.first, end_, segment.count});
    segment.first = end_;
    end_ += rooms_[bin] = room_for(std::max(counts[bin], segment.count), 16);
  }
  const Buffer<Move> on_device(ids.device(), "moves", moves);
  // One array at a time, so that the peak is a tenth more and not double. A last pack may reach past its segment.
  const auto renew = [&]<class T>(Buffer<T>& column) {
    Buffer<T> fresh(column.device(), column.name(), end_ + end_ / 4 + alignment);
    carry_out(on_device, column, fresh);
    column = std::move(fresh);
  };
  renew(ids);
  std::ranges::for_each(numbers, renew);
}

template <class Real>
void Pool<Real>::renumber(std::span<const Index> earlier) {
  const std::vector<Segment> old_segments = std::exchange(segments, {});
  const std::vector<Index> old_rooms = std::exchange(rooms_, {});
  for (const Index bin : earlier) {
    segments.push_back(bin < 0 ? Segment{} : old_segments[bin]);
    rooms_.push_back(bin < 0 ? 0 : old_rooms[bin]);
  }
  segments_on_device = {ids.device(), "segments", segments};
}

template <class Real>
void Pool<Real>::send_segments() {
  segments_on_device.write(0, segments);
}

template class Pool<float>;
template class Pool<double>;

}  // namespace meanfree::tiled
