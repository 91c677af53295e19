#include "meanfree/grid/device_formula.hpp"

#include <bit>

namespace meanfree {

template <class Wide>
DeviceFormula<Wide>::Plan::Plan(const Formula& formula, const Cell& cells) {
  const std::vector<Formula::Node>& nodes = formula.nodes();
  const auto is_computed = [&](int n) {
    return nodes[n].operation != nullptr && std::popcount(nodes[n].uses & in_space()) > (cells == Cell{} ? 0 : 1);
  };
  const auto operands_of = [&](int n) {
    return std::span(nodes[n].operands).first(is_computed(n) ? nodes[n].operation->arity : 0);
  };
  const int root = static_cast<int>(nodes.size()) - 1;
  std::vector<int> last_use(nodes.size(), -1);
  for (int n = 0; n <= root; ++n) {
    for (const int operand : operands_of(n)) last_use[operand] = n;
  }

  std::vector<Index> slot_of(nodes.size());
  std::vector<Index> free_slots;
  for (int n = 0; n <= root; ++n) {
    if (last_use[n] < 0 && n != root) continue;
    Instruction instruction{tabulated};
    if (is_computed(n)) {
      instruction[0] = nodes[n].operation - formula_operations().data();
      // The operands that it lacks repeat the first, so that all can be read.
      std::fill_n(instruction.begin() + 1, 3, slot_of[nodes[n].operands[0]]);
      for (int i = 1; const int operand : operands_of(n)) {
        instruction[i++] = slot_of[operand];
        if (last_use[operand] != n) continue;
        free_slots.push_back(slot_of[operand]);
        last_use[operand] = -1;
      }
    } else {
      const int axis = std::min(std::countr_zero(nodes[n].uses), 3);
      const Index first = tables.empty() ? 0 : tables.back().place.end;
      tables.push_back({n, axis, {first, first + (axis < 3 ? cells[axis] : 1)}});
      instruction = {tabulated, axis, first};
    }
    if (free_slots.empty()) free_slots.push_back(slots++);
    instruction[4] = slot_of[n] = free_slots.back();
    free_slots.pop_back();
    program.push_back(instruction);
  }
}

template <class Wide>
DeviceFormula<Wide>::DeviceFormula(Device& device, const Formula& formula, const Cell& cells, Index threads)
    : plan_(formula, cells),
      along_axis_(3, FormulaBatch(formula)),
      threads(threads),
      program(device, "formula program", plan_.program),
      tables(device, "formula tables", plan_.tables.back().place.end),
      slots(device, "formula slots", plan_.slots * threads) {
  for (const Instruction& instruction : plan_.program) {
    if (instruction[0] != tabulated) operations |= std::uint64_t{1} << instruction[0];
  }
}

template <class Wide>
DeviceFormula<Wide>::DeviceFormula(Device& device, const Formula& formula, Index threads)
    : DeviceFormula(device, formula, Cell{}, threads) {
  set_time(0);
}

template <class Wide>
DeviceFormula<Wide>::DeviceFormula(Device& device, const Formula& formula, const Grid& grid, Index threads)
    : DeviceFormula(device, formula, grid.cells, threads) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> positions;
    for (Index i = 0; i < grid.cells[axis]; ++i) positions.push_back(grid.center(Cell::along(axis, i))[axis]);
    along_axis_[axis].set(axis, positions);
  }
  set_time(0);
}

template <class Wide>
void DeviceFormula<Wide>::set_time(double time) {
  for (FormulaBatch& batch : along_axis_) batch.set(time_variable, time);
  std::vector<Wide> all(tables.size());
  for (const auto& [node, axis, place] : plan_.tables) {
    const Values values = along_axis_[axis % 3].values_of(node);
    for (Index i = 0; i < place.size(); ++i) all[place.begin + i] = static_cast<Wide>(values[i]);
  }
  tables.write(0, all);
}

template class DeviceFormula<float>;
template class DeviceFormula<double>;

}  // namespace meanfree
