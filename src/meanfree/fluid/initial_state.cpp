#include "meanfree/fluid/initial_state.hpp"

namespace meanfree::fluid {
namespace {

/// In cells. The gradient stays within the cell, so a jump in the velocity makes no stress larger than itself.
constexpr double half_width = 0.49;

}  // namespace

InitialState::InitialState(const Problem& problem)
    : problem_(problem),
      velocity_(row_formulas(problem.settings.initial_velocity.formula, problem.settings.grid)),
      acceleration_(row_formulas(problem.settings.acceleration.formula, problem.settings.grid)),
      uses_(uses(problem.settings.initial_velocity.formula) | uses(problem.settings.acceleration.formula)) {
  const Settings& settings = problem.settings;
  if (settings.initial_pressure) {
    pressure_.emplace(settings.initial_pressure->formula, settings.grid);
    uses_ |= settings.initial_pressure->formula.uses();
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (const Formula& component : settings.initial_velocity.formula) {
      for (const double side : {-half_width, half_width}) {
        Grid shifted = settings.grid;
        shifted.lower[axis] += side * shifted.spacing;
        shifted_velocity_.emplace_back(component, shifted);
      }
    }
  }
  for (std::vector<double>& values : values_) values.resize(settings.grid.cells[0]);
}

const std::array<std::vector<double>, cumulant_count>& InitialState::along(Index row) {
  if (filled_ && !differs_by_row()) return values_;
  filled_ = true;
  const Model& model = problem_.model;
  const Cell first = problem_.settings.grid.cell_at(0, row);
  const Index length = problem_.settings.grid.cells[0];
  if (pressure_) {
    const Values pressure = pressure_->along(first);
    for (Index x = 0; x < length; ++x) values_[0][x] = model.excess_for(pressure[x]);
  }
  for (int a = 0; a < 3; ++a) {
    const Values velocity = velocity_[a].along(first);
    const Values acceleration = acceleration_[a].along(first);
    for (Index x = 0; x < length; ++x) {
      values_[1 + a][x] = (velocity[x] + 0.5 * model.clock.step * acceleration[x]) / model.velocity_unit;
    }
  }
  if ((uses(problem_.settings.initial_velocity.formula) & in_space()) != 0) add_stress(first);
  return values_;
}

/// After a collision, s_ab = (1 - tau) / 3 (d_a u_b + d_b u_a). Without it, the start would ring.
void InitialState::add_stress(const Cell& first) {
  const Model& model = problem_.model;
  const double factor = (1 - model.relaxation.time) / (3 * 2 * half_width * model.velocity_unit);
  for (int entry = stress_entry(0, 0); entry < cumulant_count; ++entry) std::ranges::fill(values_[entry], 0);
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) {
      if ((problem_.settings.initial_velocity.formula[b].uses() & (1U << a)) == 0) continue;
      const Values before = shifted_velocity_[6 * a + 2 * b].along(first);
      const Values after = shifted_velocity_[6 * a + 2 * b + 1].along(first);
      std::vector<double>& stress = values_[stress_entry(std::min(a, b), std::max(a, b))];
      for (std::size_t x = 0; x < stress.size(); ++x) {
        // Beside a wall, a formula may be undefined within the cell.
        const double change = after[x] - before[x];
        stress[x] += std::isfinite(change) ? (a == b ? 2 : 1) * factor * change : 0;
      }
    }
  }
}

}  // namespace meanfree::fluid
