#pragma once

#include "meanfree/base/formula_batch.hpp"
#include "meanfree/device/buffer.hpp"
#include "meanfree/grid/grid.hpp"

namespace meanfree {

/// A formula at a grid's cell centres, as a program that kernels run through `FormulaView`.
///
/// The host tabulates the parts that vary along one axis at most, in float64. So the device only combines them, and a
/// large coordinate or time loses nothing even where `Wide` is `float`.
template <class Wide>
class DeviceFormula {
 public:
  /// The operation, its three operands' slots, and the slot of the result. For the operation `tabulated`, the operands
  /// are the axis (or 3 for none) and the start of the table.
  using Instruction = std::array<Index, 5>;
  static constexpr Index tabulated = -1;

  /// It starts at time 0, and serves this many threads at once.
  DeviceFormula(Device& device, const Formula& formula, const Grid& grid, Index threads);

  /// For any points. Then only the parts that do not vary in space are tabulated.
  DeviceFormula(Device& device, const Formula& formula, Index threads);

  void set_time(double time);

 private:
  struct Plan {
    struct Table {
      int node;
      int axis;
      Range place;
    };

    /// Without cells, it is for any points.
    Plan(const Formula& formula, const Cell& cells);

    std::vector<Instruction> program;
    std::vector<Table> tables;
    Index slots = 0;
  };

  DeviceFormula(Device& device, const Formula& formula, const Cell& cells, Index threads);

  Plan plan_;
  std::vector<FormulaBatch> along_axis_;

 public:
  Index threads;
  std::uint64_t operations = 0;  ///< A bit for each that the program has.
  Buffer<Instruction> program;
  Buffer<Wide> tables;
  Buffer<Wide> slots;
};

}  // namespace meanfree
