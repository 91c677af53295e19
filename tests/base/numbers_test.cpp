#include "meanfree/base/exact_sum.hpp"
#include "meanfree/base/random.hpp"
#include "support/property.hpp"

namespace meanfree {
namespace {

TEST(Philox, GivesThePublishedVectors) {
  using Words = std::array<std::uint32_t, 4>;
  EXPECT_EQ(philox({0, 0, 0, 0}, {0, 0}), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}), (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Random, HasTheMomentsOfItsDistributions) {
  constexpr int count = 200'000;
  std::array<double, 5> sums{};
  for (int item = 0; item < count; ++item) {
    Random random(7, item);
    const double uniform = random.uniform();
    const double normal = random.normal();
    const std::array terms = {uniform, normal, normal * normal, std::pow(normal, 4), uniform * normal};
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += terms[i] / count;
  }
  EXPECT_NEAR(sums[0], 0.5, 0.003);
  EXPECT_NEAR(sums[1], 0, 0.01);
  EXPECT_NEAR(sums[2], 1, 0.015);
  EXPECT_NEAR(sums[3], 3, 0.1);
  EXPECT_NEAR(sums[4], 0, 0.006);
}

TEST(ExactSum, DoesNotDependOnOrderOrGrouping) {
  check_property(200, [] {
    std::vector<double> terms(any_int(1, 50));
    for (double& term : terms) term = std::ldexp(any_real(-1, 1) / 3, any_int(-60, 50));
    ExactSum forwards;
    std::array<ExactSum, 2> halves;
    for (const double term : terms) forwards += term;
    for (std::size_t i = terms.size(); i-- > 0;) halves[any_int(0, 1)] += terms[i];
    RC_ASSERT((halves[0] + halves[1]).value() == forwards.value());
    for (std::size_t i = 1; i < terms.size(); ++i) forwards += -terms[i];
    RC_ASSERT(std::abs(forwards.value() - terms[0]) <= 1e-15 * std::abs(terms[0]) + 1e-36);
  });
}

TEST(ExactSum, KeepsWhatIsNotFinite) {
  ExactSum sum;
  EXPECT_EQ((sum += 1e300).value(), 1e300);
  EXPECT_TRUE(std::isnan((sum += std::nan("")).value()));
}

}  // namespace
}  // namespace meanfree
