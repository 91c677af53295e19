#include "meanfree/fluid/shares.hpp"

namespace meanfree::fluid {
namespace {

/// What a solid cell costs beside a fluid one. It also shares out fluid that the census has missed.
constexpr double solid_work = 0.005;

/// Each divides a round, and is as deep as any output looks. The bytes per step are the same for all, but a deeper halo
/// allows deeper passes and fewer messages. Its price is the steps that it takes twice.
constexpr std::array<Index, 4> halos = {24, 12, 8, 6};
constexpr double most_extra_work = 0.07;

}  // namespace

Shares::Shares(const Grid& grid, const std::vector<Body>& bodies, int ranks)
    : grid_(grid), bodies_(bodies), decomposition_(Partition::decompose(grid, ranks, [&](const CellBox& box) {
        return census().cells_in(box).fluid + solid_work * static_cast<double>(volume(box));
      })) {
  if (ranks == 1) return;
  double most_cells = 0;
  for (int rank = 0; rank < ranks; ++rank) most_cells = std::max(most_cells, cells_within(rank, 0));
  for (const Index halo : halos) {
    halo_ = halo;
    double most_work = 0;
    for (int rank = 0; rank < ranks; ++rank) most_work = std::max(most_work, work(rank));
    if (most_work <= (1 + most_extra_work) * most_cells) break;
  }
}

const FluidCensus& Shares::census() const {
  if (!census_) census_.emplace(grid_, bodies_);
  return *census_;
}

double Shares::cells_within(int rank, Index depth, double FluidCensus::Count::* which) const {
  double cells = 0;
  for_each_near(grid_, grid_.all(), decomposition_.box(rank), depth,
                [&](const CellBox& part) { cells += census().cells_in(part).*which; });
  return cells;
}

}  // namespace meanfree::fluid
