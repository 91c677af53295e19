#include "meanfree/particles/cell_table.hpp"

#include <fmt/format.h>

#include <bit>

namespace meanfree {

CellTable::CellTable(const Domain& domain, double radius, Index particles) {
  if (!(radius > 0 && std::isfinite(radius))) {
    throw InputError(fmt::format("neighbours cannot be searched within {:g}; give a finite radius above 0", radius));
  }
  const Space& space = domain.space();
  const auto bits_for = [](double cells) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::min(cells, 0x1p28))));
  };
  Vec<int> fewest;
  for (int a = 0; a < space.dimensions; ++a) {
    const Range own = domain.own_cells()[a];
    const int per_radius = a == 0 ? fine : coarse;
    // The margin covers the rounding of distances in float32.
    scale[a] = per_radius / (radius * (1 + 1e-5));
    origin[a] = space.lower[a] + static_cast<double>(own.begin) * space.spacing(a) - radius;
    fewest[a] = bits_for(2 * per_radius + 1);
    bits[a] =
        std::max(bits_for((static_cast<double>(own.size()) * space.spacing(a) + 2 * radius) * scale[a]), fewest[a]);
  }
  while (key_bits() > std::min(bits_for(4 * static_cast<double>(particles)), 30) && bits != fewest) {
    const Vec<int> spare = bits - fewest;
    --bits[std::ranges::max_element(spare) - spare.begin()];
  }
}

}  // namespace meanfree
