#pragma once

#include "meanfree/base/operate.hpp"
#include "meanfree/device/kernel.hpp"
#include "meanfree/grid/device_formula.hpp"

namespace meanfree {

/// What a kernel holds of a `DeviceFormula`.
template <class On, class Wide>
class FormulaView {
  using Int = Scalar<On, Index>;
  using Real = Scalar<On, Wide>;
  static_assert(operation_count < 64);

 public:
  explicit FormulaView(DeviceFormula<Wide>& formula)
      : program_(formula.program),
        tables_(formula.tables),
        slots_(formula.slots),
        threads_(formula.threads),
        operations_(formula.operations) {}

  /// Each thread that is running needs its own number, below the formula's `threads`.
  MEANFREE_KERNEL Real at(const std::array<Int, 3>& cell, Int thread) const {
    return evaluate(thread, [&](Int axis, Int place) {
      unroll<0, 3>([&](auto a) { place = place + select(axis == Index{a}, cell[a], Int(0)); });
      return tables_.get(place);
    });
  }

  /// For a formula that was made for any points.
  MEANFREE_KERNEL Real at_point(const Point& point, Index thread) const {
    return evaluate(thread, [&](Index axis, Index place) {
      return axis == 3 ? tables_.get(place) : axis == 0 ? point[0] : axis == 1 ? point[1] : point[2];
    });
  }

 private:
  template <class LookUp>
  MEANFREE_KERNEL Real evaluate(Int thread, const LookUp& look_up) const {
    Real result(0);
    const auto run = [&](Int line) {
      const std::array<Int, 5> instruction = named("operation a b c result_slot", program_.get(line));
      const auto slot = [&](int i) { return instruction[i] * threads_ + thread; };
      when(
          instruction[0] == DeviceFormula<Wide>::tabulated, [&] { result = look_up(instruction[1], instruction[2]); },
          result);
      when(
          instruction[0] != DeviceFormula<Wide>::tabulated,
          [&] {
            operate_among<0, operation_count>(instruction[0],
                                              {slots_.get(slot(1)), slots_.get(slot(2)), slots_.get(slot(3))}, result);
          },
          result);
      slots_.set(slot(4), result);
    };
    repeat(Int(0), Int(program_.size()), Int(1), run, result);
    return result;
  }

  /// A binary search, which leaves out the operations that the program lacks.
  template <int First, int End>
  MEANFREE_KERNEL void operate_among(Int operation, const std::array<Real, 3>& operands, Real& result) const {
    if constexpr (First + 1 == End) {
      result = operate<First>(operands[0], operands[1], operands[2]);
    } else {
      constexpr int middle = (First + End) / 2;
      const auto has_any = [&](int first, int end) {
        return (operations_ & ((std::uint64_t{1} << end) - 1)) >> first != 0;
      };
      if (has_any(First, middle)) {
        when(operation < middle, [&] { operate_among<First, middle>(operation, operands, result); }, result);
      }
      if (has_any(middle, End)) {
        when(operation >= middle, [&] { operate_among<middle, End>(operation, operands, result); }, result);
      }
    }
  }

  View<On, const std::array<Index, 5>> program_;
  View<On, const Wide> tables_;
  View<On, Wide> slots_;
  Index threads_;
  std::uint64_t operations_;
};

}  // namespace meanfree
