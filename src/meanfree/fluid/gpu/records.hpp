// The tables from which a GPU's threads find their cells and links. Each record is an array of numbers, whose
// meanings are named here.
#pragma once

#include <array>
#include <cstdint>

#include "meanfree/base/vec.hpp"

namespace meanfree::fluid::gpu {

/// A segment is up to 32 cells of a row, its lanes, which neighbouring threads update. `address` is that of lane 0.
/// `shape` holds a bit for each lane with fluid, above those a bit each if the segment has the row's first and last
/// cell, and above those where its ports for odd steps start. Those for even steps start at 0.
namespace segment {
enum : std::uint8_t { address, shape, size };
inline constexpr int first_bit = 32;
inline constexpr int last_bit = 33;
inline constexpr int ports_shift = 34;
using Record = std::array<Index, size>;
}  // namespace segment

/// Ports are loaded two at a time. Where the ends of a row have other ports, a pattern is followed by three more: for
/// the first cell, for the last, and for a cell that is both.
using PortPair = std::array<Index, 2>;

/// The cell of a segment's lane 0.
using Place = std::array<std::int32_t, 3>;

/// For each segment, the lanes that have links of a kind, and the number of the first one's record.
namespace linked {
enum : std::uint8_t { wall_lanes, first_wall_cell, face_lanes, first_face_cell, size };
using Record = std::array<std::uint32_t, size>;
}  // namespace linked

/// A cell's links follow each other by rising q. `links` has a bit for each q, and the compartment above those.
namespace wall_cell {
enum : std::uint8_t { first_link, links, size };
inline constexpr int compartment_shift = 32;
using Record = std::array<Index, size>;
}  // namespace wall_cell

/// Pushes for q = 0, of which a cell can have several, stand from `first_resting` to `first_push`.
namespace face_cell {
enum : std::uint8_t {
  first_resting,
  first_push,
  pushes,
  first_outlet_link,
  outlet_links,
  first_outlet_cell,
  outlet_cell_end,
  size = 8
};
using Record = std::array<Index, size>;
}  // namespace face_cell

/// The value in step n of a pass is at `value + n * stride` among the face values.
namespace push {
enum : std::uint8_t { value, stride, crosses_face, size = 4 };
using Record = std::array<Index, size>;
}  // namespace push

/// A cell as a part of one outlet. `number` is as in `FaceLinks`.
namespace outlet_cell {
enum : std::uint8_t { value, stride, outlet, number, size };
using Record = std::array<Index, size>;
}  // namespace outlet_cell

/// The links from one cell to one body. The position counts from the body's origin, which keeps its moment accurate.
namespace contact {
enum : std::uint8_t { wall_cell, links, x, y, z, size };
using Record = std::array<std::int32_t, size>;
}  // namespace contact

/// Lanes of a segment, whose values stand from `first + lane` in an array that passes to or from the host.
namespace piece {
enum : std::uint8_t { segment, lanes, first, size };
using Record = std::array<Index, size>;
}  // namespace piece

}  // namespace meanfree::fluid::gpu
