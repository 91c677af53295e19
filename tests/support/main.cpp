#include "meanfree/domain/launch.hpp"
#include "support/ranks.hpp"

namespace meanfree {
namespace {

Ranks all_ranks;

}  // namespace

const Ranks& world() { return all_ranks; }

}  // namespace meanfree

int main(int argc, char** argv) {
  const meanfree::Launch launch;
  meanfree::all_ranks = launch.ranks();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
