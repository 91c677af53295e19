// The tables from which a GPU's threads find their cells and links. Each record is an array of numbers, whose
// meanings are named here.
#pragma once

#include <array>
#include <cstdint>

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree::fluid::gpu {

/// A segment is up to 32 cells of a row, its lanes, which neighbouring threads update. `address` is that of lane 0.
/// `shape` holds a bit for each lane with fluid, then the flags below, and then where its ports for odd steps start.
/// Those for even steps start at 0.
namespace segment {
enum : std::uint8_t { address, shape, size };
inline constexpr int first_bit = 32;  ///< It has the first cell of a row, which has ports of its own.
inline constexpr int last_bit = 33;
inline constexpr int list_bit = 34;  ///< Its lanes are listed cells instead, and `address` is the first one's number.
inline constexpr int own_bit = 35;   ///< It is not in the halo.
inline constexpr int ports_shift = 36;
using Record = std::array<Index, size>;
}  // namespace segment

/// Ports are loaded two at a time. Where the ends of a row have other ports, a pattern is followed by three more: for
/// the first cell, for the last, and for a cell that is both.
using PortPair = std::array<Index, 2>;

constexpr Index pairs_per_pattern(int velocities) { return (velocities + 1) / 2; }

/// Where the ports of a segment's lane start, in odd steps.
template <class Int>
MEANFREE_INLINE Int odd_ports(Int shape, Int lane, Index last_lane, int velocities) {
  const Int is_first = select(lane == 0, (shape >> segment::first_bit) & 1, Int(0));
  const Int is_last = select(lane == last_lane, (shape >> segment::last_bit) & 1, Int(0));
  return (shape >> segment::ports_shift) + (is_first + is_last + is_last) * pairs_per_pattern(velocities);
}

/// The cell of a segment's lane 0.
using Place = std::array<std::int32_t, 3>;

/// A cell that has links, or lies among such cells: its address, and where its ports for odd steps start.
using ListedCell = std::array<Index, 2>;

/// The numbers of its wall cell and its face cell, or -1.
using ListedLinks = std::array<std::int32_t, 2>;

/// A cell's links follow each other by rising q. `links` has a bit for each q, and the compartment above those.
namespace wall_cell {
enum : std::uint8_t { first_link, links, size };
inline constexpr int compartment_shift = 32;
using Record = std::array<Index, size>;
}  // namespace wall_cell

/// Pushes for q = 0, of which a cell can have several, stand from `first_resting` to `first_push`. Fluid passes
/// through the links of `crossing_pushes`.
namespace face_cell {
enum : std::uint8_t {
  first_resting,
  first_push,
  pushes,
  crossing_pushes,
  first_outlet_link,
  outlet_links,
  first_outlet_cell,
  outlet_cell_end,
  size
};
using Record = std::array<Index, size>;
}  // namespace face_cell

/// A cell as a part of one outlet. `number` is as in `FaceLinks`.
namespace outlet_cell {
enum : std::uint8_t { outlet, number, size };
using Record = std::array<Index, size>;
}  // namespace outlet_cell

/// A `FaceLinks::Drive`. Its source is a push, or the place among the populations beyond for odd steps.
namespace drive {
enum : std::uint8_t { link, kind, source, size };
enum Kind : std::uint8_t { slides, passes_flow, holds_pressure };
using Record = std::array<Index, size>;
}  // namespace drive

/// The links from one cell to one body. The position counts from the body's origin, which keeps its moment accurate.
namespace contact {
enum : std::uint8_t { wall_cell, links, x, y, z, size };
using Record = std::array<std::int32_t, size>;
}  // namespace contact

/// Lanes of a segment, whose values stand from `first + lane` in an array that passes to or from the host. Populations
/// follow each other `stride` apart.
namespace piece {
enum : std::uint8_t { segment, lanes, first, stride, size };
using Record = std::array<Index, size>;
}  // namespace piece

}  // namespace meanfree::fluid::gpu
