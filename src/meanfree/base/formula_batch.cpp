#include "meanfree/base/formula_batch.hpp"

#include <bit>

namespace meanfree {
namespace {

Values view(const std::vector<double>& values) { return {values.data(), values.size() == 1 ? 0U : 1U}; }

}  // namespace

FormulaBatch::FormulaBatch(const Formula& formula) : nodes_(formula.nodes()) {
  node_of_variable_.fill(-1);
  for (const Formula::Node& node : nodes_) {
    const bool is_variable = node.operation == nullptr && node.uses != 0;
    if (is_variable) node_of_variable_[std::countr_zero(node.uses)] = static_cast<int>(results_.size());
    results_.push_back({node.number});
  }
}

void FormulaBatch::set(int variable, std::span<const double> values) {
  if (node_of_variable_[variable] < 0 || values.empty()) return;
  std::vector<double>& held = results_[node_of_variable_[variable]];
  if (std::ranges::equal(held, values)) return;
  held.assign(values.begin(), values.end());
  changed_ |= 1U << variable;
}

void FormulaBatch::set(std::span<const Point> positions) {
  for (int axis = 0; axis < 3; ++axis) {
    if (node_of_variable_[axis] < 0 || positions.empty()) continue;
    std::vector<double>& held = results_[node_of_variable_[axis]];
    held.resize(positions.size());
    std::ranges::transform(positions, held.begin(), [axis](const Point& p) { return p[axis]; });
    changed_ |= 1U << axis;
  }
}

Values FormulaBatch::values_of(int wanted) {
  for (std::size_t n = 0; changed_ != 0 && n < nodes_.size(); ++n) {
    const Formula::Node& node = nodes_[n];
    if (node.operation == nullptr || (node.uses & changed_) == 0) continue;
    std::array<Values, 3> operands;
    std::size_t count = 1;
    for (int i = 0; i < node.operation->arity; ++i) {
      operands[i] = view(results_[node.operands[i]]);
      count = std::max(count, results_[node.operands[i]].size());
    }
    results_[n].resize(count);
    node.operation->apply(operands, results_[n].data(), count);
  }
  changed_ = 0;
  return view(results_[wanted]);
}

void FormulaBatch::fix_positions() {
  values();
  std::vector<bool> needed(nodes_.size());
  needed.back() = true;
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    const Formula::Node& node = nodes_[n];
    if ((node.uses & in_time) == 0) continue;
    needed[n] = true;
    for (int i = 0; node.operation != nullptr && i < node.operation->arity; ++i) needed[node.operands[i]] = true;
  }
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    if (!needed[n]) results_[n] = std::vector<double>();
  }
}

}  // namespace meanfree
