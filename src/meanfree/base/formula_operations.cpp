#include "meanfree/base/formula_operations.hpp"

#include <cmath>
#include <tuple>
#include <type_traits>

namespace meanfree {
namespace {

template <class Function>
struct Definition {
  std::string_view name;
  Function function;
};
template <class Function>
Definition(const char*, Function) -> Definition<Function>;

// Unlike std::min and std::fmin, these two keep a NaN, so that it is reported.
constexpr auto lesser = [](double a, double b) { return a < b || std::isnan(a) ? a : b; };
constexpr auto greater = [](double a, double b) { return a > b || std::isnan(a) ? a : b; };

constexpr std::tuple definitions = {
    Definition{"+", [](double a, double b) { return a + b; }},
    Definition{"-", [](double a, double b) { return a - b; }},
    Definition{"*", [](double a, double b) { return a * b; }},
    Definition{"/", [](double a, double b) { return a / b; }},
    Definition{"<", [](double a, double b) { return a < b ? 1.0 : 0.0; }},
    Definition{"<=", [](double a, double b) { return a <= b ? 1.0 : 0.0; }},
    Definition{">", [](double a, double b) { return a > b ? 1.0 : 0.0; }},
    Definition{">=", [](double a, double b) { return a >= b ? 1.0 : 0.0; }},
    Definition{"==", [](double a, double b) { return a == b ? 1.0 : 0.0; }},
    Definition{"!=", [](double a, double b) { return a != b ? 1.0 : 0.0; }},
    Definition{"&&", [](double a, double b) { return a != 0 && b != 0 ? 1.0 : 0.0; }},
    Definition{"||", [](double a, double b) { return a != 0 || b != 0 ? 1.0 : 0.0; }},
    Definition{"?:", [](double a, double b, double c) { return a != 0 ? b : c; }},
    Definition{"(-)", [](double a) { return -a; }},
    Definition{"pow", [](double a, double b) { return std::pow(a, b); }},
    Definition{"min", lesser},
    Definition{"max", greater},
    Definition{"mod", [](double a, double b) { return a - b * std::floor(a / b); }},
    Definition{"atan2", [](double a, double b) { return std::atan2(a, b); }},
    Definition{"hypot", [](double a, double b) { return std::hypot(a, b); }},
    Definition{"abs", [](double a) { return std::abs(a); }},
    Definition{"sign", [](double a) { return a == 0 || std::isnan(a) ? a : std::copysign(1.0, a); }},
    Definition{"floor", [](double a) { return std::floor(a); }},
    Definition{"ceil", [](double a) { return std::ceil(a); }},
    Definition{"round", [](double a) { return std::round(a); }},
    Definition{"sqrt", [](double a) { return std::sqrt(a); }},
    Definition{"cbrt", [](double a) { return std::cbrt(a); }},
    Definition{"exp", [](double a) { return std::exp(a); }},
    Definition{"log", [](double a) { return std::log(a); }},
    Definition{"ln", [](double a) { return std::log(a); }},
    Definition{"log2", [](double a) { return std::log2(a); }},
    Definition{"log10", [](double a) { return std::log10(a); }},
    Definition{"erf", [](double a) { return std::erf(a); }},
    Definition{"erfc", [](double a) { return std::erfc(a); }},
    Definition{"sin", [](double a) { return std::sin(a); }},
    Definition{"cos", [](double a) { return std::cos(a); }},
    Definition{"tan", [](double a) { return std::tan(a); }},
    Definition{"asin", [](double a) { return std::asin(a); }},
    Definition{"acos", [](double a) { return std::acos(a); }},
    Definition{"atan", [](double a) { return std::atan(a); }},
    Definition{"sinh", [](double a) { return std::sinh(a); }},
    Definition{"cosh", [](double a) { return std::cosh(a); }},
    Definition{"tanh", [](double a) { return std::tanh(a); }},
    Definition{"asinh", [](double a) { return std::asinh(a); }},
    Definition{"acosh", [](double a) { return std::acosh(a); }},
    Definition{"atanh", [](double a) { return std::atanh(a); }},
};

template <class Function>
constexpr int arity_of = std::is_invocable_v<Function, double>           ? 1
                         : std::is_invocable_v<Function, double, double> ? 2
                                                                         : 3;

template <class Function>
void apply_operation(const std::array<Values, 3>& operands, double* results, std::size_t count) {
  const auto [a, b, c] = operands;
  const auto fill = [&](const auto& result) {
    for (std::size_t i = 0; i < count; ++i) results[i] = result(i);
  };
  // Spelling out which operand is the array lets the compiler vectorise.
  if constexpr (arity_of<Function> == 1) {
    fill([p = a.data](std::size_t i) { return Function{}(p[i]); });
  } else if constexpr (arity_of<Function> == 3) {
    fill([&](std::size_t i) { return Function{}(operands[0][i], operands[1][i], operands[2][i]); });
  } else if (a.stride == 0) {
    fill([s = a[0], p = b.data](std::size_t i) { return Function{}(s, p[i]); });
  } else if (b.stride == 0) {
    fill([p = a.data, s = b[0]](std::size_t i) { return Function{}(p[i], s); });
  } else {
    fill([p = a.data, q = b.data](std::size_t i) { return Function{}(p[i], q[i]); });
  }
}

constexpr auto operations = std::apply(
    [](const auto&... entry) {
      return std::array{
          Operation{entry.name, arity_of<decltype(entry.function)>, &apply_operation<decltype(entry.function)>}...};
    },
    definitions);

}  // namespace

std::span<const Operation> formula_operations() { return operations; }

}  // namespace meanfree
