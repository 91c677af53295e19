// One particle of a `TiledParticles`.
#pragma once

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree::tiled {

/// A particle's numbers. Its place is a cell of its tile and an offset from 0 to 1 in that, so it is as accurate far
/// from the origin as near it. The offset and the momentum have three each.
enum Number : std::uint8_t { cell = 0, offset = 1, momentum = 4, weight = 7, number_count = 8 };

/// A particle outside the store.
template <class Real>
struct Particle {
  std::array<Real, number_count> numbers;
  Index id;
  Index bin;  ///< In the whole space: its tile's number, times the count of kinds, plus its kind.
};

/// A cell from one before a tile to one past it is kept as one whole number, in the type of the other numbers.
inline constexpr int cell_base = 64;
inline constexpr Index longest_tile = cell_base - 2;

/// In place of that, for a particle that is to be dropped.
inline constexpr int dropped = -1;

template <class Real>
MEANFREE_INLINE Real encode_cell(const std::array<Real, 3>& cell) {
  const Real base(cell_base);
  return fma(fma(cell[2], base, cell[1]), base, cell[0]) + Real(1 + cell_base + cell_base * cell_base);
}

template <class Real>
MEANFREE_INLINE std::array<Real, 3> decode_cell(Real code) {
  const Real rows = floor(code * Real(1.0 / cell_base));
  const Real layers = floor(code * Real(1.0 / (cell_base * cell_base)));
  const Real back(-cell_base);
  return {fma(rows, back, code) - Real(1), fma(layers, back, rows) - Real(1), layers - Real(1)};
}

/// The particles of one kind in one tile.
struct Segment {
  Index first = 0;
  Index count = 0;
};

/// A segment starts at a multiple of this, and the room up to the next one is its own to work in.
inline constexpr Index alignment = 16;

}  // namespace meanfree::tiled
