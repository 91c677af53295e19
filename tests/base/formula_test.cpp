#include "meanfree/base/formula.hpp"

#include "meanfree/base/formula_batch.hpp"
#include "support/property.hpp"

namespace meanfree {
namespace {

Formula parse(const std::string& text) {
  static const Formula radius = Formula::parse("hypot(x, y)", {});
  return Formula::parse(text, [](const std::string& name) -> const Formula& {
    if (name != "r") throw InputError("no " + name);
    return radius;
  });
}

TEST(Formula, FollowsTheRulesOfArithmetic) {
  const std::vector<std::pair<std::string, double>> expected = {{"1 + 2 * 3", 7},
                                                                {"-x^2", -9},
                                                                {"2^3^2", 512},
                                                                {"2^-1", 0.5},
                                                                {"-2^2", -4},
                                                                {"x - y - z", -6},
                                                                {"+t / 4 / 2", 0.75},
                                                                {"x < y ? 1 : 2", 1},
                                                                {"r", 5},
                                                                {"log(exp(2))", 2},
                                                                {"min(y, x, z, t)", 3},
                                                                {"mod(-1, 3)", 2},
                                                                {"floor(-0.5)", -1},
                                                                {"1e-3 * 1E3", 1},
                                                                {"x == 3 && y != 3", 1},
                                                                {"0 || x >= y", 0},
                                                                {"pow(y, 0.5)", 2},
                                                                {"0 ? 1 : x ? 2 : 3", 2},
                                                                {"1 ? 2 : sqrt(-x)", 2},
                                                                {"(x < y) == (y < z)", 1}};
  for (const auto& [text, value] : expected) EXPECT_DOUBLE_EQ(parse(text)({3, 4, 5}, 6), value) << text;
}

TEST(Formula, RefusesWhatWouldMislead) {
  const std::vector<std::pair<std::string, std::string>> expected = {{"x = 1", "=="},
                                                                     {"1,5", "1.5"},
                                                                     {"0 < x < 2", "&&"},
                                                                     {"x**2", "a^b"},
                                                                     {"2 x", "*"},
                                                                     {"cosine(x)", "cos"},
                                                                     {" ", "empty"},
                                                                     {"q", "no q"},
                                                                     {"sin(x, y)", "takes 1"},
                                                                     {"(x", "parenthesis"},
                                                                     {std::string(20000, '1'), "characters"}};
  for (const auto& [text, hint] : expected) {
    const std::string message = refusal([&source = text] { parse(source); });
    EXPECT_NE(message.find(hint), std::string::npos) << message;
  }
}

TEST(Formula, KnowsItsVariablesAndFoldsConstants) {
  EXPECT_EQ(parse("r * t").uses(), in_space(2) | in_time);
  EXPECT_EQ(parse("sin(1) + 2").nodes().size(), 1U);
  EXPECT_TRUE(parse("1 - 1").is_zero());
  EXPECT_TRUE(std::isnan(parse("min(sqrt(x), 1)")({-1, 0, 0})));
}

TEST(FormulaBatch, EqualsSingleValuesWhateverWasSetLast) {
  const Formula formula = parse("sin(r) * exp(-t) + (z > 0 ? t : x) / (2 + cos(y))");
  check_property(50, [&] {
    std::vector<Point> points(any_int(1, 20));
    for (Point& point : points) point = any_point(-2, 2);
    FormulaBatch batch(formula);
    batch.set(points);
    for (int round = 0; round < 4; ++round) {
      if (round == 2) batch.fix_positions();
      const double time = any_real(0, 3);
      batch.set(time_variable, time);
      for (std::size_t i = 0; i < points.size(); ++i) RC_ASSERT(batch.values()[i] == formula(points[i], time));
    }
  });
}

}  // namespace
}  // namespace meanfree
