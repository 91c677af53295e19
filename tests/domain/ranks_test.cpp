#include "support/ranks.hpp"

#include "support/property.hpp"

namespace meanfree {
namespace {

TEST(RanksTogether, PassListsOfAnySize) {
  const Ranks& ranks = world();
  const auto length = [](int from, int to) {
    return std::array{0, 3, 100'000, 2'500'000}[(from + 3 * to) % 4] / (1 + to);
  };
  std::vector<std::vector<Index>> lists(ranks.count());
  std::vector<Index> expected;
  for (int other = 0; other < ranks.count(); ++other) {
    for (Index i = 0; i < length(ranks.rank(), other); ++i) lists[other].push_back(i * 100 + ranks.rank());
    for (Index i = 0; i < length(other, ranks.rank()); ++i) expected.push_back(i * 100 + other);
  }
  EXPECT_TRUE(ranks.exchange(lists) == expected);
  EXPECT_EQ(ranks.place(2), (Range{2 * Index{ranks.rank()}, 2 * ranks.rank() + 2}));
  EXPECT_EQ(ranks.min<std::size_t>(ranks.rank()), 0U);
  EXPECT_EQ(ranks.sum(ranks.share(1001).size()), 1001);
}

TEST(RanksTogether, AllGetTheErrorOfOneWhateverTheyWaitFor) {
  const Ranks& ranks = world();
  const std::vector<std::function<void()>> waits = {[] {}, [&] { ranks.sum(1); },
                                                    [&] { ranks.gather_to_first(std::vector<int>(1 << 20)); },
                                                    [&] { ranks.together([&] { ranks.place(1); }); }};
  for (const auto& wait : waits) {
    const auto work = [&] {
      if (ranks.rank() >= ranks.count() / 2) throw InputError(std::to_string(ranks.rank()));
      wait();
    };
    EXPECT_EQ(refusal([&] { ranks.together(work); }), std::to_string(ranks.count() / 2));
  }
  EXPECT_EQ(ranks.sum(1), ranks.count());
}

TEST(RanksTogether, AnErrorInTheMiddleOfAStreamLeavesNobodyWaiting) {
  const Ranks& ranks = world();
  if (ranks.count() == 1) GTEST_SKIP() << "one rank sends nothing";
  std::array<std::vector<Ranks::Piece>, 2> pieces;
  Ranks::add_pieces(pieces[0], (ranks.rank() + 1) % ranks.count(), {0, 10}, 100'000, 0, 1);
  Ranks::add_pieces(pieces[1], (ranks.rank() + ranks.count() - 1) % ranks.count(), {0, 10}, 100'000, 0, 1);
  const auto fail = [&](const Ranks::Piece& piece, std::byte* /*bytes*/) {
    if (ranks.rank() == 1 && piece.items.begin == 4) throw InputError("midway");
  };
  EXPECT_EQ(refusal([&] { ranks.together([&] { ranks.stream(pieces[0], fail, pieces[1], fail); }); }), "midway");
}

TEST(RanksTogether, ACallThatOnlySomeMakeIsAnError) {
  if (world().count() == 1) GTEST_SKIP() << "one rank is all";
  EXPECT_TRUE(says(fault([] { world().together([] { world().is_first() && world().any(true); }); }),
                   {"different collective calls"}));
}

}  // namespace
}  // namespace meanfree
