// Kernels over `Scalar`, which OpenCL runs too.
#include <numeric>

#include "meanfree/device/chunk_sums.hpp"
#include "meanfree/grid/formula_view.hpp"
#include "support/devices.hpp"

namespace meanfree {
namespace {

template <class On>
using Bind = OnBackEnd<On>;
TYPED_TEST_SUITE(Bind, BindingBackEnds, BackEndNames);

template <class Int>
struct Limit {
  Int most;

  template <class F>
  auto map(const F& f) const {
    return Limit<decltype(f("", most))>{f("most", most)};
  }
};

/// Fibonacci's rule swaps its variables, and the operators' order differs from that of their nesting.
template <class Int>
MEANFREE_INLINE std::array<Int, 2> puzzle(Int i, Int most) {
  std::array<Int, 2> pair = {Int(0), Int(1)};
  Int evens(0);
  repeat(
      Int(0), select(i < most, i, most), Int(1),
      [&](Int turn) {
        pair = {pair[1], pair[0] + pair[1]};
        when((pair[0] & 1) == 0 || turn == 3, [&] { evens = evens + 1; }, evens);
      },
      pair, evens);
  return {pair[0], evens - (i - most) * (i + 2) / (most * 2) - (-(-i) - ((i | 3) << 1 >> 2))};
}

template <class On>
struct Puzzle {
  View<On, std::array<Index, 2>> results;

  template <class Int>
  MEANFREE_KERNEL void operator()(Int i, const Limit<Int>& limit) const {
    results.set(i, puzzle(i, limit.most));
  }
};

TYPED_TEST(Bind, KeepsTheMeaningOfLoopsBranchesAndOperators) {
  Buffer<std::array<Index, 2>> results(this->on(), "results", 100);
  const auto kernel = bind_kernel<Limit<Index>>(this->on(), "puzzle", 32, Puzzle<TypeParam>{results});
  for (const Index most : {7, 80}) {
    results.fill({-1, -1});
    kernel(99, {most});
    const auto found = results.to_host();
    EXPECT_EQ(found[10][0], most == 7 ? 13 : 55);
    EXPECT_EQ(found[99][0], -1);
    for (Index i = 0; i < 99; ++i) EXPECT_EQ(found[i], puzzle(i, most)) << i;
  }
}

template <class On>
struct Unlisted {
  View<On, Index> results;

  MEANFREE_KERNEL void operator()(Scalar<On, Index> i, NoArgument /*none*/) const {
    Scalar<On, Index> value(1);
    when(i == 0, [&] { value = 2; });
    results.set(i, value);
  }
};

TYPED_TEST(Bind, NeverMisrecordsAnAssignmentThatIsNotListed) {
  Buffer<Index> results(this->on(), "results", 2);
  const std::string message =
      fault([&] { bind_kernel<NoArgument>(this->on(), "unlisted", 32, Unlisted<TypeParam>{results})(2, {}); });
  if (TypeParam::kind == DeviceKind::opencl) {
    EXPECT_TRUE(says(message, {"'unlisted'", "without listing"}));
  } else {
    EXPECT_EQ(results.read(results.all()), (std::vector<Index>{2, 1}));
  }
}

template <class On>
struct Triple {
  View<On, Half> halves;
  View<On, float> rounded;

  MEANFREE_KERNEL void operator()(Scalar<On, Index> i, NoArgument /*none*/) const {
    const auto value = halves.get(i) * 3.0F;
    halves.set(i, value);
    rounded.set(i, rounded_to<Half>(value));
  }
};

TYPED_TEST(Bind, RoundsTo16BitsAsTheHostDoes) {
  std::vector<Half> values;
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) values.push_back(std::bit_cast<Half>(bits));
  Buffer<Half> halves(this->on(), "halves", values);
  Buffer<float> rounded(this->on(), "rounded", halves.size());
  bind_kernel<NoArgument>(this->on(), "triple", 64, Triple<TypeParam>{halves, rounded})(halves.size(), {});
  const auto stored = halves.to_host();
  for (Index i = 0; const float value : rounded.to_host()) {
    ASSERT_EQ(value, float(Half(3 * values[i]))) << i;
    ASSERT_EQ(value, float(stored[i++]));
  }
}

template <class On>
struct ItemAndLargest {
  template <class Argument>
  MEANFREE_INLINE static auto slot(const Argument& limit) {
    return limit.most;
  }

  template <class Int>
  MEANFREE_KERNEL void add(std::array<Int, 2>& sum, Int item, const Limit<Int>& limit) const {
    sum = {sum[0] + item + limit.most, select(item > sum[1], item, sum[1])};
  }
};

TYPED_TEST(Bind, SumsByBinAndSlot) {
  const std::vector<Index> sizes = {1, 0, 127, 129, 1'100'000, 5};
  BinnedSums<Index, 2> sums(this->on(), "test", sizes, 2);
  const auto kernel = bind_sums<Limit<Index>>(this->on(), "sum", sums, ItemAndLargest<TypeParam>{});
  for (const Index slot : {0, 1}) kernel(sums.count(), {slot});
  std::vector<Index> totals(2 * sizes.size());
  sums.read(2, [&](Index slot, Index bin, const auto& sum) { totals[2 * bin + slot] += sum[0]; });
  for (Index bin = 0, first = 0; bin < std::ssize(sizes); first += sizes[bin++]) {
    EXPECT_EQ(totals[2 * bin], sizes[bin] * (2 * first + sizes[bin] - 1) / 2);
    EXPECT_EQ(totals[2 * bin + 1], totals[2 * bin] + sizes[bin]);
  }
}

template <class On>
struct Evaluate {
  FormulaView<On, double> formula;
  View<On, double> values;

  MEANFREE_KERNEL void operator()(Scalar<On, Index> i, NoArgument /*none*/) const {
    values.set(i, formula.at({i % 5, i / 5 % 4, i / 20}, i));
  }
};

TYPED_TEST(Bind, EvaluatesEveryOperationOfAFormula) {
  if (!this->on().info().has_float64) GTEST_SKIP() << "no float64";
  // The operands mix axes, so the device computes each operation. Each has a weight of its own in the sum.
  const std::string a = "(0.2 + x * y / 9 + t)";
  const std::string b = "(y * z / 3)";
  std::string text = "-" + a + " + (" + a + " < 0.5 ? sin(x) * t : z^2) + (x * y)^2";
  for (int weight = 2; const Operation& operation : formula_operations()) {
    const std::string name(operation.name);
    if (name == "?:" || name == "(-)") continue;
    text += " + " + std::to_string(weight++) + " * (";
    if (std::isalpha(name[0]) == 0) {
      text.append(a).append(name).append(b);
    } else {
      text.append(name)
          .append(name == "acosh" ? "(1 + " : "(")
          .append(a)
          .append(operation.arity == 2 ? ", " + b : "")
          .append(")");
    }
    text += ")";
  }
  const Formula formula =
      Formula::parse(text, [](const std::string& name) -> const Formula& { throw InputError(name); });
  const Grid grid{.cells = {5, 4, 3}, .lower = {0.1, 0.2, 0.3}, .spacing = 0.4};
  DeviceFormula<double> program(this->on(), formula, grid, grid.count());
  EXPECT_EQ(std::popcount(program.operations), operation_count);
  Buffer<double> values(this->on(), "values", grid.count());
  const auto kernel = bind_kernel<NoArgument>(this->on(), "evaluate", 32,
                                              Evaluate<TypeParam>{FormulaView<TypeParam, double>(program), values});
  for (const double time : {0.0, 0.13}) {
    program.set_time(time);
    kernel(grid.count(), {});
    for (Index i = 0; const double value : values.to_host()) {
      const double expected = formula(grid.center(grid.cell_at(i++)), time);
      EXPECT_NEAR(value, expected, 1e-13 * std::abs(expected));
    }
  }
}

}  // namespace
}  // namespace meanfree
