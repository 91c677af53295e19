#pragma once

#include "meanfree/fluid/gpu/cell_links.hpp"
#include "meanfree/fluid/gpu/state.hpp"

namespace meanfree::fluid::gpu {

/// Passes the states of inlets and outlets between the device and the order of `Engine::read_face_states`.
class FaceStates {
 public:
  /// `pushes` are in the device's order.
  FaceStates(const Problem& problem, const std::vector<FacePoint>& pushes) : problem_(problem) {
    for (const FaceLinks::PushFormula& formula : problem.faces.push_formulas) {
      links_.emplace_back(formula.crosses_face ? formula.points.size() : 0);
    }
    for (Index link = 0; const auto [formula, point] : pushes) {
      if (!links_[formula].empty()) links_[formula][point] = link;
      ++link;
    }
  }

  template <class Stored>
  std::vector<double> read(State<Stored>& state, Index step) const {
    std::vector<double> states;
    for_each_on_host(state, step, [&](auto value) { states.push_back(ComputedAs<Stored>(value)); });
    return states;
  }

  template <class Stored>
  void write(State<Stored>& state, Index step, std::span<const double> states) const {
    if (states.empty()) return;
    auto next = states.begin();
    for_each_on_host(state, step, [&]<class T>(T& value) { value = T(static_cast<ComputedAs<Stored>>(*next++)); });
    state.earlier.to_device();
    state.cell_means.to_device();
    state.beyond.to_device();
  }

 private:
  template <class Stored, class Visit>
  void for_each_on_host(State<Stored>& state, Index step, const Visit& visit) const {
    if (problem_.faces.states.size() == 0) return;
    const auto earlier = state.earlier.to_host();
    const auto means = state.cell_means.to_host();
    const auto beyond = state.beyond.to_host();
    for (const auto& [row, formula, count, first] : problem_.faces.states.all()) {
      if (formula == FaceLinks::State::outlet) {
        visit(means[first]);
        std::for_each_n(&beyond[(2 * first + step % 2) * count + 1], count - 1, visit);
      } else {
        for (Index point = first; point < first + count; ++point) visit(earlier[links_[formula][point]]);
      }
    }
  }

  const Problem& problem_;
  std::vector<std::vector<Index>> links_;  ///< For each formula that fluid passes, the links of its points.
};

}  // namespace meanfree::fluid::gpu
