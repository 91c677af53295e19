#pragma once

#include "meanfree/device/buffer.hpp"
#include "meanfree/particles/tiled/particle.hpp"

namespace meanfree::tiled {

/// Particles on their way to another place in a pool.
struct Move {
  Index from;
  Index to;
  Index count;
};

/// The memory of tiled particles: an array for each of their numbers, in which each bin has a segment. One that
/// outgrows its room moves to the end, and when there is no room there either, all close up in new arrays.
template <class Real>
class Pool {
 public:
  Pool(Device& device, Index bins);

  /// Gives each bin room for this many, or for those that it has. Earlier views may no longer be valid.
  void make_room(std::span<const Index> counts);

  /// Bin i becomes what `earlier[i]` was, or empty for -1. The others are dropped.
  void renumber(std::span<const Index> earlier);

  /// Call it once counts have changed.
  void send_segments();

  std::vector<Buffer<Real>> numbers;
  Buffer<Index> ids;
  std::vector<Segment> segments;
  Buffer<Segment> segments_on_device;

 private:
  void close_up(std::span<const Index> counts);

  std::vector<Index> rooms_;
  Index end_ = 0;
};

/// `to` may be `from`, if no move writes what one reads.
template <class On, class T>
void move_segments(On& on, const Buffer<Move>& moves, const Buffer<T>& from, Buffer<T>& to);

}  // namespace meanfree::tiled
