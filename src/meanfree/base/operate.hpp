// What each operation of a formula computes, over a value type `Real`.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "meanfree/base/real.hpp"

// RULE(name, arity, expression) and LIBRARY(name, arity, function), for a function that C++ and OpenCL C both have.
// Unlike the library's, `min` and `max` keep a NaN, so that it is reported.
#define MEANFREE_OPERATIONS(RULE, LIBRARY)                          \
  RULE("+", 2, a + b)                                               \
  RULE("-", 2, a - b)                                               \
  RULE("*", 2, (a * b))                                             \
  RULE("/", 2, a / b)                                               \
  RULE("<", 2, select(a < b, one, zero))                            \
  RULE("<=", 2, select(a <= b, one, zero))                          \
  RULE(">", 2, select(a > b, one, zero))                            \
  RULE(">=", 2, select(a >= b, one, zero))                          \
  RULE("==", 2, select(a == b, one, zero))                          \
  RULE("!=", 2, select(a != b, one, zero))                          \
  RULE("&&", 2, select(a != zero && b != zero, one, zero))          \
  RULE("||", 2, select(a != zero || b != zero, one, zero))          \
  RULE("?:", 3, select(a != zero, b, c))                            \
  RULE("(-)", 1, -a)                                                \
  LIBRARY("pow", 2, pow)                                            \
  RULE("min", 2, select(a < b || is_nan(a), a, b))                  \
  RULE("max", 2, select(a > b || is_nan(a), a, b))                  \
  RULE("mod", 2, a - b * MEANFREE_CALL(floor, a / b))               \
  LIBRARY("atan2", 2, atan2)                                        \
  LIBRARY("hypot", 2, hypot)                                        \
  LIBRARY("abs", 1, fabs)                                           \
  RULE("sign", 1, select(a > zero, one, select(a < zero, -one, a))) \
  LIBRARY("floor", 1, floor)                                        \
  LIBRARY("ceil", 1, ceil)                                          \
  LIBRARY("round", 1, round)                                        \
  LIBRARY("sqrt", 1, sqrt)                                          \
  LIBRARY("cbrt", 1, cbrt)                                          \
  LIBRARY("exp", 1, exp)                                            \
  LIBRARY("log", 1, log)                                            \
  LIBRARY("ln", 1, log)                                             \
  LIBRARY("log2", 1, log2)                                          \
  LIBRARY("log10", 1, log10)                                        \
  LIBRARY("erf", 1, erf)                                            \
  LIBRARY("erfc", 1, erfc)                                          \
  LIBRARY("sin", 1, sin)                                            \
  LIBRARY("cos", 1, cos)                                            \
  LIBRARY("tan", 1, tan)                                            \
  LIBRARY("asin", 1, asin)                                          \
  LIBRARY("acos", 1, acos)                                          \
  LIBRARY("atan", 1, atan)                                          \
  LIBRARY("sinh", 1, sinh)                                          \
  LIBRARY("cosh", 1, cosh)                                          \
  LIBRARY("tanh", 1, tanh)                                          \
  LIBRARY("asinh", 1, asinh)                                        \
  LIBRARY("acosh", 1, acosh)                                        \
  LIBRARY("atanh", 1, atanh)

namespace meanfree {

/// The name and the arity of each operation.
inline constexpr std::array operation_signatures = {
#define MEANFREE_SIGNATURE(name, arity, meaning) std::pair<std::string_view, int>{name, arity},
    MEANFREE_OPERATIONS(MEANFREE_SIGNATURE, MEANFREE_SIGNATURE)
#undef MEANFREE_SIGNATURE
};

inline constexpr int operation_count = operation_signatures.size();

constexpr int operation_named(std::string_view name) {
  int number = 0;
  while (operation_signatures[number].first != name) ++number;
  return number;
}

/// Scalars call the library's function. Other value types overload this, and go by its name.
template <class Function, std::floating_point... Real>
MEANFREE_INLINE auto call_library(const char* /*name*/, const Function& function, Real... operands) {
  return function(operands...);
}

/// Ignores the operands that the operation lacks.
template <int Number, class Real>
MEANFREE_INLINE Real operate([[maybe_unused]] Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real c) {
  [[maybe_unused]] const Real zero(0);
  [[maybe_unused]] const Real one(1);
#define MEANFREE_CALL(function, ...) call_library(#function, [](auto... x) { return std::function(x...); }, __VA_ARGS__)
#define MEANFREE_RULE(name, arity, expression) \
  if constexpr (Number == operation_named(name)) return expression;
#define MEANFREE_OPERANDS_1 a
#define MEANFREE_OPERANDS_2 a, b
#define MEANFREE_LIBRARY(name, arity, function) \
  MEANFREE_RULE(name, arity, MEANFREE_CALL(function, MEANFREE_OPERANDS_##arity))
  MEANFREE_OPERATIONS(MEANFREE_RULE, MEANFREE_LIBRARY)
#undef MEANFREE_CALL
#undef MEANFREE_RULE
#undef MEANFREE_OPERANDS_1
#undef MEANFREE_OPERANDS_2
#undef MEANFREE_LIBRARY
}

}  // namespace meanfree

#undef MEANFREE_OPERATIONS
