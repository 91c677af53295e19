// The operations that a formula can hold.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace meanfree {

/// Values along an array, or one value that stands for all.
struct Values {
  const double* data = nullptr;
  std::size_t stride = 0;

  double operator[](std::size_t i) const { return data[i * stride]; }
};

struct Operation {
  std::string_view name;  ///< A function, which users call, starts with a letter. The others are operators.
  int arity;
  void (*apply)(const std::array<Values, 3>& operands, double* results, std::size_t count);
};

/// In the order of their numbers in `operate`.
std::span<const Operation> formula_operations();

}  // namespace meanfree
