#include "meanfree/base/formula_operations.hpp"

#include "meanfree/base/operate.hpp"

namespace meanfree {
namespace {

template <int Number>
void apply_operation(const std::array<Values, 3>& operands, double* results, std::size_t count) {
  const auto [a, b, c] = operands;
  const auto fill = [&](const auto& result) {
    for (std::size_t i = 0; i < count; ++i) results[i] = result(i);
  };
  // Spelling out which operand is the array lets the compiler vectorise.
  if constexpr (operation_signatures[Number].second == 1) {
    fill([p = a.data](std::size_t i) { return operate<Number>(p[i], 0.0, 0.0); });
  } else if constexpr (operation_signatures[Number].second == 3) {
    fill([&](std::size_t i) { return operate<Number>(operands[0][i], operands[1][i], operands[2][i]); });
  } else if (a.stride == 0) {
    fill([s = a[0], p = b.data](std::size_t i) { return operate<Number>(s, p[i], 0.0); });
  } else if (b.stride == 0) {
    fill([p = a.data, s = b[0]](std::size_t i) { return operate<Number>(p[i], s, 0.0); });
  } else {
    fill([p = a.data, q = b.data](std::size_t i) { return operate<Number>(p[i], q[i], 0.0); });
  }
}

constexpr auto operations = []<int... Number>(std::integer_sequence<int, Number...>) {
  return std::array{
      Operation{operation_signatures[Number].first, operation_signatures[Number].second, &apply_operation<Number>}...};
}(std::make_integer_sequence<int, operation_count>{});

}  // namespace

std::span<const Operation> formula_operations() { return operations; }

}  // namespace meanfree
